"""A verdict in the form in which it leaves its process and is stored."""

from dataclasses import dataclass, field, replace
from typing import Any, get_args

from cardkit.checker import Verdict
from cardkit.checker.verdict import Status
from cardkit.report import Block, folded, verbatim

MAX_TEXT, MAX_HTML = 20_000, 400_000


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
    # The HTML of what a whole program printed and drew. Its first milestone has this.
    output: str = ""

    @classmethod
    def of(cls, verdict: Verdict, **more: Any) -> "Result":
        """Keep a verdict, without the advice that only works in a notebook."""
        page = verdict.for_a_page()
        text, html = page.message[:MAX_TEXT], page._repr_html_()
        html = html if len(html) <= MAX_HTML else verbatim(text).html
        return cls(verdict.status, verdict.mistake, text, html, **more)

    @classmethod
    def received(cls, fields: dict[str, Any]) -> "Result":
        """Take a result from a hand-in's process, which has no say on stand-ins or private text."""
        result, usual = cls(**fields), cls("", "")
        kinds = {name: type(value) for name, value in vars(usual).items()}
        kinds |= {"mistake": str | None, "share": int | float}  # type: ignore[dict-item]
        is_sound = all(isinstance(fields[name], kinds[name]) for name in fields)
        if not is_sound or result.status not in get_args(Status) or not 0 <= result.share < 1:
            raise ValueError("This is no result.")
        return replace(result, retried=0, private_text="", private_html="")

    @property
    def worth(self) -> float:
        """How much of the answer works, from 0 to 1."""
        return 1 if self.status == "passed" else self.share

    def with_verdict(self, other: "Result") -> "Result":
        """Return another verdict on the same code."""
        verdict = {name: getattr(other, name) for name in ("status", "mistake", "text", "html")}
        return replace(self, **verdict, remark=other.remark or self.remark)


Results = dict[str, Result]
"""By exercise, or by the column of a milestone."""


def failure(mistake: str | None, summary: str, *blocks: Block, **more: Any) -> Result:
    """Return the result for an answer that could not even be checked."""
    return Result.of(Verdict("failed", summary, mistake=mistake, appendix=blocks), **more)


def blank(name: str, reason: str, *found: Block, **more: Any) -> Result:
    """Return the result for an answer that a person must look at, and what marking `found`."""
    words = f"`{name}` may be right or wrong. It has no mark yet, because {reason}."
    appendix = [folded("What marking found", found)] if found else []
    remark = f"{name}: {reason.replace('`', '')}"
    return Result.of(Verdict("not checked", words, appendix=appendix), remark=remark, **more)
