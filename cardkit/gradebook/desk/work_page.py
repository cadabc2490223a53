"""The page of one student's work, with its code in colour, an outline, and what has changed."""

import ast
import difflib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import NamedTuple

from markupsafe import Markup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers.python import PythonLexer

from cardkit.common.syntax import Definition, span, walk
from cardkit.gradebook.anonymity import Anonymiser
from cardkit.gradebook.criteria import Criterion
from cardkit.gradebook.decisions import CELL, NOTE
from cardkit.gradebook.desk.suggestions import Suggestion, open_suggestions
from cardkit.gradebook.listings import Line, Listing, Listings, Spot
from cardkit.gradebook.planted_bugs import evidence_on
from cardkit.gradebook.results_folder import ResultsFolder
from cardkit.gradebook.rows import Row, criterion_in_force
from cardkit.gradebook.rubric import REMARKS
from cardkit.gradebook.similarity.fingerprints import is_a_docstring
from cardkit.gradebook.similarity.parsing import parse_strictly
from cardkit.gradebook.store import StudentRecord
from cardkit.gradebook.student_text import Writing
from cardkit.marking.hand_ins.projects import tests_of
from cardkit.marking.planted_bugs_job import SuiteEvidence

# No other key of the desk is among these.
_DIGITS, _LETTERS = "1234567890", "qwetydfzvbiQWETYDFZVBI"

MAX_LINES = 2000
_MAX_COLOURED = 40_000
_LEXER, _FORMATTER = PythonLexer(stripnl=False), HtmlFormatter(nowrap=True)


class OutlineEntry(NamedTuple):
    """A function, a class or a method. Without a `name` it is the work outside all of those.

    `length` counts lines of code: not blank ones, comments or docstrings. A class has none.
    """

    name: str
    line: int
    length: int
    is_a_method: bool = False


class KeyedCriterion(NamedTuple):
    """A level or an item, and the key that applies it. Beyond the 32nd there is none."""

    criterion: Criterion
    key: str


def keyed_criteria(marks: ResultsFolder) -> dict[str, list[KeyedCriterion]]:
    """Return each column's levels and items. All the levels get their keys first."""
    rubric = marks.rubric
    ids = sorted(rubric.criteria, key=lambda id: not rubric.criteria[id].is_level)
    keys, columns = dict(zip(ids, _DIGITS + _LETTERS, strict=False)), defaultdict(list)
    for id in rubric.criteria:
        if criterion := criterion_in_force(rubric, marks.decisions, id):
            columns[criterion.column].append(KeyedCriterion(criterion, keys.get(id, "")))
    return dict(columns)


class WorkPage:
    """A hand-in as templates/work.html shows it. With a `focus`, that is one column's part."""

    def __init__(self, marks: ResultsFolder, row: Row, anonymiser: Anonymiser, focus: str) -> None:
        self._marks, self._row, self._anonymiser = marks, row, anonymiser
        self.record = record = marks.store.record_of(row.entry)
        self.listings = Listings(record)
        self.notes_at = self.listings.notes_by_spot(row)
        self.spots = {note.id: spot for spot, notes in self.notes_at.items() for note in notes}
        self.is_one_exercise = focus in marks.rubric.exercises
        names = [focus] if self.is_one_exercise else marks.rubric.exercises
        self.results = {name: record.results[name] for name in names if name in record.results}
        places = {result.place for result in self.results.values()}
        self.programs = [pair for pair in record.programs if pair[0].name in places]
        self._suggestions: dict[Spot, list[Suggestion]] = defaultdict(list)
        for suggestion in open_suggestions(marks, row, self.listings):
            if self.is_one_exercise or focus in ("", suggestion.column):
                self._suggestions[suggestion.line.spot].append(suggestion)

    @cached_property
    def tests(self) -> list[str]:
        """The names of the files that test its programs."""
        files = self.record.documents
        tests = (test for program, _ in self.programs for test in tests_of(program, files))
        return list(dict.fromkeys(test.name for test in tests))

    @cached_property
    def evidence(self) -> list[SuiteEvidence | None]:
        """What each program's tests caught, if they were tried."""
        return [evidence_on(self._marks.store, self.record, file) for file, _ in self.programs]

    def lines(self, listing: Listing) -> list[tuple[Line, Markup]]:
        """Return as many lines as the desk shows, each with its HTML."""
        return list(
            zip(listing.lines, coloured(self._anonymiser.code(listing.source)), strict=False)
        )

    def take_suggestions(self, spot: Spot) -> list[Suggestion]:
        """Return the suggestions on a line, only the first time that it is listed."""
        return self._suggestions.pop(spot, [])

    def outline(self, program: str) -> list[OutlineEntry]:
        """Return a program's functions and classes, with their lengths."""
        return outline_of(program)

    def changes(self) -> str:
        """Return what has changed since the work was marked, if a decision is about other work."""
        row, decisions = self._row, self._marks.decisions
        cells, notes = (decisions.of(row.entry.key, kind) for kind in (CELL, NOTE))
        outdated = [cells[name] for name, mark in row.numbers.items() if mark.typed_is_outdated]
        outdated += [notes[note.id] for note in row.notes if note.outdated]
        outdated += [cells[REMARKS]] if row.has_outdated_remarks else []
        earlier = outdated and self._marks.store.load(row.entry.key, outdated[0]["work"])
        return self._anonymiser.text(_changes_between(earlier, self.record)) if earlier else ""

    def facts(self, is_anonymous: bool) -> list[str]:
        """Return the remarks that need no decision. Those about the owner may hold a name."""
        row = self._row
        left_out = [*row.holds, *(row.owner_remarks if is_anonymous else ())]
        return [self._anonymiser.text(remark) for remark in row.remarks if remark not in left_out]

    def writings(self) -> list[tuple[str, Writing]]:
        """Return what the student wrote or pasted in text cells, each with its place."""
        hide = self._anonymiser.text
        found = [] if self.is_one_exercise else self._marks.reports.writings(self.record)
        return [
            (hide(place), replace(cell, text=hide(cell.text), heading=hide(cell.heading)))
            for place, cell in found
        ]


@lru_cache(maxsize=200)
def coloured(code: str) -> list[Markup]:
    """Return the HTML of each line, up to MAX_LINES."""
    code = code.replace("\r", " ").rstrip("\n")
    if len(code) > _MAX_COLOURED:
        return [Markup.escape(line) for line in code.split("\n")[:MAX_LINES]]
    return list(map(Markup, highlight(code, _LEXER, _FORMATTER).split("\n")[:-1][:MAX_LINES]))


@lru_cache(maxsize=20)
def outline_of(program: str) -> list[OutlineEntry]:
    """Return the parts of a program in order, or nothing if Python cannot read it."""
    body = parse_strictly(program) or []
    texts = enumerate(map(str.strip, program.split("\n")), start=1)
    code = {number for number, text in texts if text and not text.startswith("#")}
    code -= {number for node in walk(body) if is_a_docstring(node) for number in span(node)}
    entries = list(_definitions(body, code, are_methods=False))
    loose = [number for node in body if _is_work(node) for number in span(node)]
    if loose := sorted(code.intersection(loose)):
        entries.append(OutlineEntry("", loose[0], len(loose)))
    return entries


def _definitions(body: list[ast.stmt], code: set[int], are_methods: bool) -> Iterator[OutlineEntry]:
    for node in body:
        if isinstance(node, ast.ClassDef):
            yield OutlineEntry(node.name, node.lineno, 0, are_methods)
            yield from _definitions(node.body, code, are_methods=True)
        elif isinstance(node, Definition):
            length = len(code.intersection(span(node)))
            yield OutlineEntry(node.name, node.lineno, length, are_methods)


def _is_work(node: ast.stmt) -> bool:
    """Whether a statement at the top does more than import, define, or start the main function."""
    match node:
        case ast.Assign(targets=[ast.Name(id=name)]) | ast.AnnAssign(target=ast.Name(id=name)):
            return not name[0].isupper()
        case ast.If(test=ast.Compare(left=ast.Name(id="__name__")), body=body):
            return any(map(_is_work, body))
        case ast.Expr(value=ast.Call(func=ast.Name(id=name), args=[])):
            return name in ("print", "input")
    return not isinstance(node, Definition | ast.Import | ast.ImportFrom)


def _changes_between(earlier: StudentRecord, later: StudentRecord) -> str:
    """Return the lines that differ, with a little around them."""
    old, new = (
        "\n".join([*(text for file in record.documents for _, text in file.cells), record.readme])
        for record in (earlier, later)
    )
    lines = [text.split("\n")[: 2 * MAX_LINES] for text in (old, new)]
    found = list(difflib.unified_diff(lines[0], lines[1], n=2, lineterm=""))[3:MAX_LINES]
    return "\n".join("…" if line.startswith("@@") else line for line in found)
