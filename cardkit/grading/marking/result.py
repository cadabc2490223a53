"""A verdict in the form in which it leaves its process and is stored."""

from dataclasses import dataclass, field
from typing import Any

from cardkit.checker import Verdict
from cardkit.report import Block, verbatim

MAX_TEXT, _MAX_HTML = 20_000, 400_000


@dataclass(frozen=True)
class Result:
    """`code` is the definition that counted, `place` its cell and `first_line` its start there.

    `reading` tells which of the loader's readings of that file passed. `share` is how much of a
    failed class works, from 0 to 1. `stand_ins` are the earlier answers that a failed one was tried
    again without, their references in their place, and `retried` is how much of it worked then.

    A verdict that shows a secret case is in `private_text` and `private_html`, for the marker
    alone. `text` and `html` are always fit for the student.
    """

    status: str
    mistake: str | None = None
    text: str = ""
    html: str = ""
    place: str = ""
    code: str = ""
    fingerprint: str = ""
    remark: str = ""
    reading: int = 0
    share: float = 0
    stand_ins: list[str] = field(default_factory=list)
    retried: float = 0
    first_line: int = 1
    private_text: str = ""
    private_html: str = ""

    @classmethod
    def of(cls, verdict: Verdict, **more: Any) -> "Result":
        """Keep a verdict, without the advice that only works in a notebook."""
        text, html = verdict.for_a_page().message[:MAX_TEXT], verdict._repr_html_()
        html = html if len(html) <= _MAX_HTML else verbatim(text).html
        return cls(verdict.status, verdict.mistake, text, html, **more)


def failure(mistake: str | None, *blocks: Block, **more: Any) -> Result:
    """Return the result for an answer that could not even be checked."""
    return Result.of(Verdict("failed", blocks, mistake), **more)
