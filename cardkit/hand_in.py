"""What a workbook imports for handing in."""

from cardkit.grading.form import HandInForm

__all__ = ["HandInForm"]
