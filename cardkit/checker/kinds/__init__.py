"""The kinds of exercise, and how a declaration becomes one of them."""
