"""Get the course to its readers: builds, editions, updates, slides and the web site."""
