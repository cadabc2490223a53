"""A verdict in the form in which it leaves its process and is stored."""

from dataclasses import dataclass, field, replace
from typing import Any, get_args

from cardkit.checker import Verdict
from cardkit.checker.verdict import Status
from cardkit.report import Block, folded, verbatim

MAX_TEXT, MAX_HTML = 20_000, 400_000


@dataclass(frozen=True)
class Result:
    """The verdict on one answer, and where that answer was found."""

    status: str
    mistake: str | None = None
    # The verdict in words that are always fit for the student.
    text: str = ""
    html: str = ""
    # The cell with the definition that counted, and that definition.
    place: str = ""
    code: str = ""
    fingerprint: str = ""
    remark: str = ""
    # Which of the loader's readings of that file passed.
    reading: int = 0
    # How much of a failed class works, from 0 to 1.
    share: float = 0
    # The earlier answers that were replaced by their references when a failed one was tried again,
    # and how much of it worked then.
    stand_ins: list[str] = field(default_factory=list)
    retried: float = 0
    # The line of its cell on which the definition starts.
    first_line: int = 1
    # A verdict that shows a secret case, for the marker alone.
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
