"""The blackjack dealer: one hand to watch, and millions to count."""
