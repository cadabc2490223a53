"""What an edition's folder remembers of its releases."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Self

from cardkit.common.files import replace
from cardkit.common.usage import NewerFormatError, UsageError, require_known_format

_FILE, _FORMAT = ".cardkit-releases.json", 1


@dataclass(frozen=True)
class History:
    """The last release's title, week, date and `digest`, and the `Edition.texts` of them all.

    With those, a sentence that was corrected since is not taken for a student's own writing.
    """

    title: str = ""
    week: int = 0
    made: str = ""
    digest: str = ""
    texts: Sequence[str] = ()

    @staticmethod
    def now() -> str:
        """Return the time as a release has it."""
        return datetime.now(UTC).isoformat(timespec="seconds")

    @classmethod
    def read(cls, folder: Path) -> Self:
        """Return the history of the edition in a folder."""
        if not (path := folder / _FILE).is_file():
            return cls()
        try:
            stored = json.loads(path.read_bytes())
            require_known_format(stored.pop("format"), _FORMAT, path)
            return cls(**stored)
        except NewerFormatError:
            raise
        except (json.JSONDecodeError, UnicodeError, KeyError, TypeError, AttributeError):
            raise UsageError(f"{path} is damaged. Restore it, or else delete it.") from None

    def save(self, folder: Path) -> None:
        """Store it."""
        replace(folder / _FILE, json.dumps({"format": _FORMAT} | asdict(self), indent=0) + "\n")
