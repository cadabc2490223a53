"""The table on which the 21-card trick is played."""
