"""The exercises of lessons 01 to 04."""
