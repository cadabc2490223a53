"""The error for a call to the kit that cannot be carried out, and the commonest causes."""

from numbers import Integral

FROM_A_NEWER_KIT = "is from a newer cardkit"


class UsageError(TypeError, ValueError):
    """The kit was given something that it cannot use. The message says what to do."""


class NewerFormatError(UsageError):
    """A file was stored by a later version of the kit than this one."""


def require_known_format(stored: int, newest_known: int, file: object) -> None:
    """Refuse a file whose format number is higher than this version of the kit can read."""
    if stored > newest_known:
        raise NewerFormatError(f"{file} {FROM_A_NEWER_KIT}. Update cardkit.")


def require_count(count: object, of: str, most: int | None = None) -> None:
    """Refuse anything but a whole number from 1 up."""
    if isinstance(count, bool) or not isinstance(count, Integral):
        raise UsageError(f"The number of {of} must be a whole number, not {count!r}.")
    if int(count) < 1:
        raise UsageError(f"The number of {of} must be at least 1, not {count}.")
    if most is not None and int(count) > most:
        raise UsageError(f"The number of {of} must be at most {most:,}, not {int(count):,}.")


def require_seed(seed: object) -> None:
    """Refuse a seed that is neither None nor a whole number."""
    if seed is not None and not isinstance(seed, int):
        raise UsageError(f"The seed must be a whole number, not {seed!r}.")


def require_function(function: object, option: str) -> None:
    """Refuse the result of a call, where an option needs the function itself."""
    if not callable(function):
        raise UsageError(f"`{option}` needs the function's name alone, with no brackets after it.")
