"""Find work that is too alike. It is evidence for a person, and never changes a mark."""
