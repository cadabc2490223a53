"""The shuffle lab, the dealer panel and their charts."""
