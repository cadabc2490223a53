"""Bring the corrections of a newer release into notebooks and folders that are in use."""
