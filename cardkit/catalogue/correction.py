"""The text cells that an update leaves: a correction beside a student's cell, and a summary.

Each ends with a digest of the rest, so it is known without the metadata that editors drop.
"""

import hashlib
import re

_FORMAT = 1
_END = re.compile(rf"\n<!-- cardkit correction {_FORMAT} (\w+) (\w+) -->")
_HEADING = "**Correction from your course.** Your own work has not been changed."


def correction(kind: str, source: str, key: str) -> str:
    """Return Markdown that quotes a cell. `key` says which, and is given back by `read`."""
    if kind == "markdown":
        words = "The course's text now reads:"
    else:
        words = "The course's cell now reads as below. Copy what you need into your own."
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", source))])
        source = f"{fence}{'python' if kind == 'code' else ''}\n{source}\n{fence}"
    lines = [f"{_HEADING} {words}", "", *source.split("\n")]
    return sealed("".join(f"> {line}\n" if line else ">\n" for line in lines), key)


def sealed(body: str, key: str) -> str:
    """Return a text with the last line by which `read` knows that it is the course's."""
    return f"{body}\n<!-- cardkit correction {_FORMAT} {key} {_digest(body)} -->"


def read(text: str) -> tuple[str, str]:
    """Return the key of the unedited correction with which a text begins, if any, and the rest."""
    end = _END.search(text)
    if end and end[2] == _digest(text[: end.start()]):
        return end[1], text[end.end() :]
    return "", text


def _digest(text: str) -> str:
    return hashlib.sha256("".join(text.split()).encode("utf-8", "replace")).hexdigest()[:10]
