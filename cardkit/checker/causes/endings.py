"""Causes that show in how a call ended, and in what it left behind."""

from cardkit.checker.diagnosis import Diagnosis, Pointer
from cardkit.checker.search.inquiry import Inquiry
from cardkit.runner import Halt
from cardkit.runner.outside import functions_of
from cardkit.runner.source import Line
from cardkit.runner.structure import accepts

_HALT_IDS = {
    Halt.LOOP: "endless-loop",
    Halt.PRINTING: "endless-printing",
    Halt.RECURSION: "endless-recursion",
}
# These are slips in the line itself, whichever inputs happen to get there.
_MISUSES = (
    "hidden-name",
    "no-such-attribute",
    "unknown-name",
    "wrong-brackets",
    "wrong-kind-of-value",
)


def broke_off(inquiry: Inquiry) -> Diagnosis | None:
    """The call had to be stopped, or tried to end the program."""
    attempt, failure = inquiry.attempt, inquiry.attempt.failure
    run = failure.run
    if run.halt in _HALT_IDS:
        return Diagnosis(_HALT_IDS[run.halt], run.trouble, failure)
    if run.crash and run.crash.kind == "SystemExit":
        return Diagnosis("exits", run.trouble, failure)
    if run.halt is Halt.INPUT and not any(case.typed for case in attempt.cases):
        return Diagnosis(
            "asks-for-input",
            "Your function calls `input()`, but it should not ask anything. "
            "All that it needs arrives in its parameters.",
            failure,
        )
    return None


def call_does_not_fit(inquiry: Inquiry) -> Diagnosis | None:
    """The call gives a value for which the reference has a default, and the answer no place."""
    failure, functions = inquiry.attempt.failure, functions_of(inquiry.attempt.answer)
    crash, wanted = failure.run.crash, list(inquiry.exercise.signature.values())
    if not crash or crash.lines or crash.kind != "TypeError" or not functions:
        return None
    if accepts(inquiry.attempt.answer, len(wanted)):
        return None
    code, last = functions[0].__code__, wanted[-1]
    words = (
        f"This call gives `{inquiry.exercise.name}` more values than your `def` line has "
        f"parameters for. It needs one for `{last.name}` too. A default, as in "
        f"`{last.name}={last.default!r}`, lets a caller leave that value out."
    )
    lines = [line for line in [Line.of(code, code.co_firstlineno)] if line.text]
    return Diagnosis("wrong-parameters", words, failure, Pointer(lines))


def misused_value(inquiry: Inquiry) -> Diagnosis | None:
    """The error comes from a wrong name, or a value of the wrong kind."""
    found = error_with_a_cause(inquiry)
    return found if found and found.id in _MISUSES else None


def error_with_a_cause(inquiry: Inquiry) -> Diagnosis | None:
    """The values on the line show why the error came."""
    crash = inquiry.failure.run.crash
    return Diagnosis(crash.cause, crash.meaning, inquiry.failure) if crash and crash.cause else None


def changes_argument(inquiry: Inquiry) -> Diagnosis | None:
    """The caller finds another list or dictionary than it handed over."""
    failure = inquiry.failure
    if not failure.run.finished or not failure.changed_argument:
        return None
    if any(isinstance(argument, dict) for argument in failure.given):
        advice = "Put the results into a new dictionary."
        words = f"Your function changes the dictionary that the caller still needs. {advice}"
        return Diagnosis("changes-argument", words, failure)
    return Diagnosis(
        "changes-argument",
        "Your function changes the list that it was given, and the caller still needs that "
        "list. A second name for a list is not a copy, and `pop`, `extend` and `+=` all change "
        "a list. Build a new list, or work on a copy.",
        failure,
    )
