"""Say why a hand-in has no answer to check."""

import difflib
import sys
from collections.abc import Iterator

from cardkit.catalogue.courses import Course
from cardkit.checker import Verdict
from cardkit.marking.loading import Loader
from cardkit.marking.programs import Program, defines
from cardkit.marking.result import MAX_TEXT, Result, blank, failure
from cardkit.marking.statements import MAX_STATEMENTS, Broken
from cardkit.report import breakdown, verbatim

_MAX_LINE = 200
_VERSION = f"{sys.version_info.major}.{sys.version_info.minor}"


def unread_files(loader: Loader, name: str) -> Iterator[Result]:
    """Yield a result for each file that may hold the answer, and is too long to be run."""
    for program in loader.programs:
        if program.is_too_long and name in program.words:
            yield blank(
                name, f"{program.document.name} has more than {MAX_STATEMENTS:,} statements"
            )


def explain_absence(loader: Loader, name: str, course: Course) -> Result:
    """Return the result for an exercise that no document really defines."""
    for program in loader.programs:
        if part := program.unreadable(name):
            return _unreadable(name, program, part)
    if miss := loader.misses.get(name):
        why = breakdown(miss.failure) if miss.failure else []
        if miss.doubts:
            return blank(name, miss.doubts[0].reason, *why, **miss.about)
        words = f"The lines that define `{name}` do not run to their end."
        return failure(None, words, *why, **miss.about)
    reason = next(_reasons(loader, name, course), f"No file defines `{name}`.")
    return Result.of(Verdict("not started", reason))


def _unreadable(name: str, program: Program, part: Broken) -> Result:
    about = {"place": program.document.place(part.cell), "code": part.source[:MAX_TEXT]}
    line = part.source.split("\n")[part.line - 1].strip()[:_MAX_LINE]
    evidence = verbatim(f"Line {part.line}:\n    {line}\n{part.complaint}")
    saved = program.outputs.get(part.cell)
    if saved and not saved.error and program.saved_passes(name):  # A newer Python may read it.
        reason = f"the saved output shows a pass, but Python {_VERSION} cannot read the code"
        return blank(name, reason, evidence, **about)
    words = f"Python cannot read `{name}`, so it could not be run."
    return failure("syntax-error", words, evidence, **about)


def _reasons(loader: Loader, name: str, course: Course) -> Iterator[str]:
    for program in loader.programs:
        for cell, (kind, source) in enumerate(program.document.cells):
            place = program.document.place(cell)
            if kind != "code" and defines(name).search(source):
                sort = "Markdown" if kind == "markdown" else "raw"
                yield (
                    f"`{name}` is in a {sort} cell ({place}), "
                    "which is text and is never run. Change that cell to Code."
                )
            elif defines(name, before="#+").search(source):
                yield f"`{name}` is only in a comment or a Markdown cell ({place})."
    statements = [one for program in loader.programs for one in program.statements]
    defined = {name for one in statements if one.is_definition for name in one.binds}
    if name in defined:
        yield f"The body of `{name}` has not been written."
    if any(defines(name).search(one.source) for one in statements):
        yield f"`{name}` is inside something else, such as a function or a text in quotes."
    others = {one.lower(): one for one in defined - course.keys()}
    for close in difflib.get_close_matches(name.lower(), others, n=1, cutoff=0.85):
        yield f"Nothing is called `{name}`. There is a `{others[close]}`, but names must be exact."
    if any(name in one.binds and one.is_import for one in statements):
        yield f"`{name}` is only imported. The kit's own version earns no marks."
