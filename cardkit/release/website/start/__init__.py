"""The scripts that run in a student's browser before the kernel does. A site serves them."""
