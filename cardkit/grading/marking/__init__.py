"""Run the code of a hand-in, in a process of its own, and check its answers."""
