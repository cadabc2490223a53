"""Find out who handed in what, and read it. No code is run here, and no file is written."""
