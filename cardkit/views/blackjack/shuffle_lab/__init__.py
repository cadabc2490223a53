"""A lab that shows whether a shuffle is fair."""
