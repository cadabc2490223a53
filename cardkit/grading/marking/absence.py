"""Say why a hand-in has no answer to check."""

import difflib
from collections.abc import Iterator

from cardkit.checker import Verdict
from cardkit.course.catalogue import Course
from cardkit.grading.marking.libraries import for_want_of
from cardkit.grading.marking.loading import Loader
from cardkit.grading.marking.programs import defines
from cardkit.grading.marking.result import MAX_TEXT, Result, failure
from cardkit.report import breakdown, prose, verbatim
from cardkit.runner.outside import UNSET

_MAX_LINE = 200


def explain_absence(loader: Loader, name: str, course: Course) -> Result:
    """Return the result for an exercise that no document really defines."""
    for program in loader.programs:
        if part := program.unreadable(name):
            place = program.document.place(part.cell)
            words = f"Python cannot read `{name}`, so it could not be run."
            line = part.source.split("\n")[part.line - 1].strip()[:_MAX_LINE]
            evidence = verbatim(f"Line {part.line}:\n    {line}\n{part.complaint}")
            blocks = prose(words, "Not yet."), evidence
            return failure("syntax-error", *blocks, place=place, code=part.source[:MAX_TEXT])
    for program in loader.programs:
        if name in program.defined:
            loaded = next(loader.readings(program, name, None))
            for statement, run in loaded.failures.items():
                if name in statement.binds and loaded.answer is UNSET:
                    about = program.about(statement)
                    if run and (library := loader.lacking.library([run])):
                        return for_want_of(library, name, **about)
                    if statement.kind == "definition":
                        words = f"The lines that define `{name}` do not run to their end."
                        why = breakdown(run) if run else []
                        return failure(None, prose(words, "Not yet."), *why, **about)
    reason = next(_reasons(loader, name, course), f"No file defines `{name}`.")
    return Result.of(Verdict("not started", [prose(reason, "Not started.")]))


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
    defined = {name for one in statements if one.kind == "definition" for name in one.binds}
    if name in defined:
        yield f"The body of `{name}` has not been written."
    if any(defines(name).search(one.source) for one in statements):
        yield f"`{name}` is inside something else, such as a function or a text in quotes."
    others = {one.lower(): one for one in defined - course.keys()}
    for close in difflib.get_close_matches(name.lower(), others, n=1, cutoff=0.85):
        yield f"Nothing is called `{name}`. There is a `{others[close]}`, but names must be exact."
    if any(name in one.binds and one.kind == "import" for one in statements):
        yield f"`{name}` is only imported. The kit's own version earns no marks."
