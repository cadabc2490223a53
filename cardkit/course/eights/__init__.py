"""The exercises of lessons 08 to 10."""
