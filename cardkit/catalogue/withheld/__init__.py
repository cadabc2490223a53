"""Hand out an instructor's exercises as cases and results, without their references."""
