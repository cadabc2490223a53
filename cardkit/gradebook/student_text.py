"""Tell what a student wrote, pasted or printed from the text that the course put there."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from cardkit.catalogue import correction
from cardkit.catalogue.courses import COURSE_FOLDER, MATERIAL, Course
from cardkit.common.notebooks import is_code, output_text, outputs_of, source_of
from cardkit.marking.hand_ins.documents import Document, document_at
from cardkit.marking.hand_ins.items import UnreadableError, file_item
from cardkit.marking.hand_ins.notebooks import Picture, read_notebook, without_pictures

# A row for each text cell of a released notebook that has since changed, and for each output
# that a released workbook came with. A row holds the digests of the lines.
FORMER_TEXT = COURSE_FOLDER / "former_text.txt"
# Fewer characters in common than this, such as a code fence, may be chance.
_MIN_SHARED = 20
_HEADING = re.compile(r"^#+ (.+)", re.MULTILINE)


@dataclass(frozen=True)
class Writing:
    """A student's part of one cell. `after` is the course's line before it, in that cell."""

    cell: int
    heading: str
    after: str
    text: str
    pictures: list[Picture]


class CourseText:
    """The text cells of a course's notebooks, and the outputs that its workbooks come with."""

    def __init__(self, course: Course) -> None:
        rows = FORMER_TEXT.read_text(encoding="utf-8").splitlines()
        rows += course.edition.texts if course.edition else ()
        self._cells = {frozenset(row.split()) for row in rows}
        for home in {MATERIAL, *(() if course.edition else map(course.home_of, course.declared))}:
            self._cells |= _kits_text_cells() if home == MATERIAL else _text_cells_in(home)

    def writing_in(self, document: Document) -> Iterator[Writing]:
        """Yield each text cell that was added, and the new lines of each that was changed."""
        heading, pictures = "", defaultdict(list)
        for picture in document.pictures:
            pictures[picture.cell].append(picture)
        for number, (kind, source) in enumerate(document.cells):
            if kind == "code" or (number == 0 and document.is_signed):
                continue
            source = without_pictures(source)  # An earlier release stored them in the text.
            _, source = correction.read(source)
            given = self._given_lines(source)
            after, written = "", list[str]()
            for line in source.splitlines():
                if line.strip() not in given:
                    written += [line] if written or line.strip() else []
                elif not written:
                    after = line
            if written:
                text = re.sub(r"\n{3,}", "\n\n", "\n".join(written)).rstrip()
                own_heading = _HEADING.search(source) if given else None
                title = own_heading[1] if own_heading else heading
                yield Writing(number, title, after, text, pictures[number])
            heading = [heading, *_HEADING.findall(source)][-1]

    def is_given_output(self, text: str) -> bool:
        """Whether a workbook comes with this output, or did in an earlier release."""
        lines = digests(text)
        return bool(lines) and (lines in self._cells or lines in _outputs_of_the_kits_workbooks())

    def _given_lines(self, source: str) -> set[str]:
        """Return those of a cell's lines that come from the course's most similar cell."""
        lines = {_digest(line): line for line in _lines(source)}
        if (own := frozenset(lines)) in self._cells:
            return set(lines.values())
        shared = ({lines[digest] for digest in own & cell} for cell in self._cells)
        most = max(shared, key=_length, default=set[str]())
        return most if _length(most) >= _MIN_SHARED else set()


def given_rows(cells: Iterable[Mapping[str, Any]], with_outputs: bool) -> set[str]:
    """Return the rows by which a handed-out notebook's text cells and outputs are known later."""
    texts = []
    for cell in cells:
        if not is_code(cell):
            texts.append(source_of(cell))
        elif with_outputs:
            texts += map(output_text, outputs_of(cell))
    return {" ".join(sorted(digests(text))) for text in texts}


def _text_cells_in(home: Path) -> set[frozenset[str]]:
    found = set()
    for path in [*home.glob("exercises/*.ipynb"), *home.glob("notebooks/*.ipynb")]:
        with suppress(UnreadableError):
            found |= {digests(text) for kind, text in document_at(path).cells if kind != "code"}
    return found


@cache
def _kits_text_cells() -> set[frozenset[str]]:
    return _text_cells_in(MATERIAL)


@cache
def _outputs_of_the_kits_workbooks() -> set[frozenset[str]]:
    given = set()
    for path in MATERIAL.glob("exercises/*.ipynb"):
        with suppress(UnreadableError):
            for cell in read_notebook(file_item(path)).cells:
                given |= {digests(output_text(output)) for output in outputs_of(cell)}
    return given


def digests(text: str) -> frozenset[str]:
    """Return what stands for a cell's lines."""
    return frozenset(map(_digest, _lines(text)))


def _digest(line: str) -> str:
    return hashlib.sha256(line.encode("utf-8", "replace")).hexdigest()[:10]


def _lines(text: str) -> set[str]:
    return set(filter(None, map(str.strip, text.splitlines())))


def _length(lines: set[str]) -> int:
    return sum(map(len, lines))
