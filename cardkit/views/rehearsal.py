"""Run code that calls input(), with the typing done for you."""

from collections.abc import Callable, Sequence
from typing import Any

from cardkit.common.usage import UsageError
from cardkit.report import BAD, NEUTRAL, Report, breakdown, prose, transcript_of
from cardkit.runner import run, script
from cardkit.runner.values import describe


def rehearse(function: Callable[..., Any], *arguments: Any, typed: Sequence[object] = ()) -> Report:
    """Call `function(*arguments)`, type each of `typed` at its questions, and show the dialogue."""
    if not callable(function):
        raise UsageError("rehearse needs the function's name alone, with no brackets after it.")
    require_replies(typed)
    result = run(function, arguments, typist=script(*map(str, typed)))
    dialogue = result.dialogue
    blocks = [transcript_of(result)] if dialogue.shown or dialogue.replies else []
    blocks += breakdown(result) or [prose(f"It returned `{describe(result.value)}`.")]
    if unused := [str(reply) for reply in typed[len(dialogue.replies) :]]:
        blocks.append(prose(f"It never asked for `{describe(unused)}`."))
    return Report(blocks, NEUTRAL if result.finished else BAD)


def require_replies(typed: object) -> None:
    """Refuse a `typed` that is no list."""
    if not isinstance(typed, list | tuple):
        raise UsageError('`typed` must be a list of the replies, such as typed=["4", "2"].')
