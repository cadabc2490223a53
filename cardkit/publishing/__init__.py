"""Get the notebooks to their readers: build, copy, and serve them in a lab or on the web."""
