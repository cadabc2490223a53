"""What a notebook's saved outputs tell of how its cells ran for the student."""

from typing import Any, NamedTuple

from cardkit.common.notebooks import joined, outputs_of

_PASSED = "✓ Passed."
_MAX_DIALOGUE = 5_000


class SavedOutput(NamedTuple):
    """What a code cell did when it was last run.

    `error` names the exception that ended it. `printed` is its text, in which most front ends also
    keep the replies to input(). JupyterLab keeps those apart, in `typed`. `passes` has an entry for
    each verdict that passed: the fingerprint of the code, or "" if the verdict does not give it.
    """

    cell: int
    error: str
    printed: str
    typed: str
    passes: list[str]


def saved_output(number: int, cell: dict[str, Any]) -> SavedOutput | None:
    """Return None for a cell that was not run."""
    outputs = outputs_of(cell)
    if not outputs and cell.get("execution_count") is None:
        return None
    errors = (str(one.get("ename")) for one in outputs if one.get("output_type") == "error")
    printed, typed = _stream(outputs, "stdout"), _stream(outputs, "stdin")
    passes = [_fingerprint(output) for output in outputs if _is_a_pass(output)]
    return SavedOutput(number, next(errors, ""), printed, typed, passes)


def _stream(outputs: list[dict[str, Any]], name: str) -> str:
    texts = (joined(output.get("text")) for output in outputs if output.get("name") == name)
    return "".join(texts)[:_MAX_DIALOGUE]


def _is_a_pass(output: dict[str, Any]) -> bool:
    match output:
        case {"data": {"text/plain": text}} | {"text": text}:
            return joined(text).startswith(_PASSED)
    return False


def _fingerprint(output: dict[str, Any]) -> str:
    match output:
        case {"metadata": {"cardkit": {"code": str(fingerprint)}}}:
            return fingerprint
    return ""
