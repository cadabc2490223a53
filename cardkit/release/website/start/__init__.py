"""What runs in a student's browser before the kernel does. The site has these two as files."""
