"""What a workbook imports for handing in."""

from cardkit.student.hand_in_form import HandInForm

__all__ = ["HandInForm"]
