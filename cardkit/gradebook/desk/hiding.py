"""Take a student's name out of what the desk shows of their work."""

import re

from cardkit.gradebook.rows import Row

_BLANK = "▒▒▒"
_COMMENT_OR_STRING = re.compile(r"#.*|(\"\"\"|''')(?s:.*?)\1|([\"'])[^\"'\n]*\2")
_BETWEEN_TAGS = re.compile(r"(?<=>)[^<]+")


class Hider:
    """Knows the names from the file, the readme and the class list. Without a row it hides none."""

    def __init__(self, row: Row | None) -> None:
        self._names = None
        if row:
            entry, readme = row.entry, row.entry.readme
            names = [entry.label, entry.record.id, readme.name, readme.username, readme.partner]
            names += [name for one in row.people for name in (one.name, *one.logins)]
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
