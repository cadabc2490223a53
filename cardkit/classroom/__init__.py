"""Tools around the notebooks: build them, copy them for a student, and open them."""
