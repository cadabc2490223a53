"""Turn verdicts into marks, pages and files for other systems."""
