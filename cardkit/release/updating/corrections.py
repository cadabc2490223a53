"""Work out what a release has for one file that the student has already, and put it in."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from cardkit.catalogue.own_exercises import OWN_FILE
from cardkit.common.files import replace_unchanged
from cardkit.release.updating import versions
from cardkit.release.updating.merge import merge
from cardkit.release.updating.release import Handout

# `submit` keeps its earlier ZIPs here too. page/static/copies.js names its copies the same way.
COPIES = "earlier"


@dataclass(frozen=True)
class Correction:
    """The file `name`, which held `before`, is to hold `after`, or to have that `beside` it."""

    name: str
    before: bytes
    after: bytes
    words: str
    beside: bool = False

    def apply(self, folder: Path) -> str:
        """Keep a copy, then change the file in one move. Return what was done."""
        path = folder / self.name
        if self.beside:
            ends = ("_new" if number == 1 else f"_new_{number}" for number in count(1))
            new = _put((path.with_stem(path.stem + end) for end in ends), self.after)
            return f"{self.words} {new.name}"
        # Under this name nothing takes it for a workbook, even in a ZIP of the whole folder.
        stem = path.name.replace(".", "-")
        _put((folder / COPIES / f"{stem}-{number}.bak" for number in count(1)), self.before)
        if not replace_unchanged(path.resolve(), self.after, self.before):
            raise versions.UnusableError("was saved just now. Update again")
        return self.words


def correction_for(name: str, mine: bytes, new: Handout, given: Sequence[str]) -> Correction | None:
    """Return what is waiting for this file. `given` are the versions that it has had."""
    if mine == new.data:
        return None
    if new.notebook is not None:
        merged, words = merge(name, versions.parse(mine), new.notebook, given)
        return Correction(name, mine, versions.serialized(merged), words) if words else None
    if versions.digest(mine) in given:
        return Correction(name, mine, new.data, "replaced")
    if name == OWN_FILE:  # The notebooks cannot be checked with any other.
        return Correction(name, mine, new.data, f"replaced, and yours is kept in {COPIES}/")
    if new.version in given[-1:]:
        return None
    return Correction(name, mine, new.data, "yours stays, and the course's is", beside=True)


def _put(paths: Iterable[Path], data: bytes) -> Path:
    """Return the first path that is free for these contents, or has them from an earlier try."""
    return next(
        path
        for path in paths
        if replace_unchanged(path, data, None) or (path.is_file() and path.read_bytes() == data)
    )
