"""Take names out of a student's work, for blind marking and for a projector."""

import re
from html import escape

from cardkit.gradebook.rows import Row
from cardkit.gradebook.store import StudentRecord

_BLANK = "▒▒▒"
_COMMENT_OR_STRING = re.compile(r"#.*|(\"\"\"|''')(?s:.*?)\1|([\"'])[^\"'\n]*\2")
_BETWEEN_TAGS = re.compile(r"(?<=>)[^<]+")


class Anonymiser:
    """A filter that blanks out one student's names. Without a row it hides nothing.

    It knows the names from the file, the readme and the class list.
    """

    def __init__(self, row: Row | None) -> None:
        self._names = None
        if row:
            entry, readme = row.entry, row.entry.readme
            names = [entry.label, entry.record.id, readme.name, readme.username, readme.partner]
            names += [name for person in row.people for name in (person.name, *person.logins)]
            names += row.given_to
            # A short number is more likely to be a card than an id.
            words = set(re.findall(r"(?!\d{1,4}(?![^\W_]))[^\W_]{2,}", " ".join(names)))
            if words:
                self._names = re.compile(rf"(?<![^\W_])({'|'.join(words)})(?![^\W_])", re.I)

    def text(self, text: str) -> str:
        """Hide the names anywhere."""
        return self._names.sub(_BLANK, text) if self._names else text

    def code(self, code: str) -> str:
        """Hide them in comments and strings only, since a student may be called Max."""
        return _COMMENT_OR_STRING.sub(self._found, code) if self._names else code

    def html(self, html: str) -> str:
        """Hide them outside the tags."""
        return _BETWEEN_TAGS.sub(self._found, html) if self._names else html

    def _found(self, found: re.Match[str]) -> str:
        return self.text(found[0])


def without_comments(code: str) -> str:
    """Return code with its comments and docstrings blanked, as those may name anyone at all."""

    def blanked(found: re.Match[str]) -> str:
        starts_a_line = not code[code.rfind("\n", 0, found.start()) + 1 : found.start()].strip()
        if found[1] and starts_a_line:
            return f"{found[1]}…{found[1]}" + "\n" * found[0].count("\n")
        return "" if found[0].startswith("#") else found[0]

    return _COMMENT_OR_STRING.sub(blanked, code)


def without_quoted_comments(html: str, record: StudentRecord) -> str:
    """Return a verdict without the comments on those lines of a hand-in that it quotes."""
    found = (
        part[0] for file in record.documents for part in _COMMENT_OR_STRING.finditer(file.code)
    )
    comments = {text.rstrip() for text in found if text.startswith("#") and text.strip("# ")}
    forms = {escape(comment, quote) for comment in comments for quote in (True, False)}
    quoted = sorted((form for form in forms if form in html), key=len, reverse=True)
    if not quoted:
        return html
    pattern = re.compile(f"(?<!&)(?:{'|'.join(map(re.escape, quoted))})")
    return _BETWEEN_TAGS.sub(lambda text: pattern.sub("", text[0]), html)
