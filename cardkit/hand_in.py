"""What a workbook imports for handing in."""

from cardkit.student.form import HandInForm

__all__ = ["HandInForm"]
