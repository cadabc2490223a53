"""The exercises of lessons 05 to 07."""
