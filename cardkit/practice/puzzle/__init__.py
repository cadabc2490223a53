"""A worked answer as lines to put in order: a Parsons problem."""
