"""The 21-card trick's table and chart."""
