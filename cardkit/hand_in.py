"""What a workbook imports for handing in."""

from cardkit.classroom.form import HandInForm

__all__ = ["HandInForm"]
