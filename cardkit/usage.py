"""The error for a call to the kit that cannot be carried out."""


class UsageError(TypeError, ValueError):
    """The kit was given something that it cannot use. The message says what to do."""

    def _render_traceback_(self) -> list[str]:
        """Have a notebook show the message alone, without the kit's own stack frames."""
        return [str(self)]
