"""Tell when an answer fails for want of a library, which is no fault of the student's."""

import re
import sys
from collections.abc import Iterable

from cardkit.checker import Verdict
from cardkit.grading.marking.needs import is_star_import
from cardkit.grading.marking.programs import Program
from cardkit.grading.marking.result import Result
from cardkit.grading.marking.statements import RUN, Statement
from cardkit.report import prose
from cardkit.runner import Run
from cardkit.runner.outside import functions_of, variables_of

_NO_MODULE = re.compile(r"ModuleNotFoundError: No module named '(([^'.]+)[^']*)'")
_NO_NAME = re.compile(
    r"(?:NameError: name|cannot import name|module '.*' has no attribute) '(\w+)'"
)
_ANY_NAME = "*"


class Lacking:
    """Keeps the names that have no right value because a library could not be imported."""

    def __init__(self) -> None:
        self._library_for: dict[str, str] = {}

    def note(self, program: Program, statement: Statement, run: Run) -> None:
        """Take note of how a statement ended."""
        if run.finished:
            renewed = statement.binds - statement.reads if statement.kind != "import" else ()
            for name in renewed:
                self._library_for.pop(name, None)
        elif library := self._behind(run):
            names = [_ANY_NAME] if is_star_import(statement) else program.needs.set_by(statement)
            self._library_for |= dict.fromkeys(names, library)

    def library(self, runs: Iterable[Run], answer: object = None) -> str:
        """Name a library that may be why these runs failed, or else return ""."""
        for run in runs:
            called = filter(run.did_call, functions_of(answer))
            names = (variable.name for function in called for variable in variables_of(function))
            used = filter(None, map(self._library_for.get, names if self._library_for else ()))
            if library := self._behind(run) or next(used, ""):
                return library
        return ""

    def _behind(self, run: Run) -> str:
        if unknown := _NO_NAME.search(run.error):
            return self._library_for.get(unknown[1]) or self._library_for.get(_ANY_NAME, "")
        missing = _NO_MODULE.fullmatch(run.error)
        # A part that an installed library does not have is a slip, and so is a file left out.
        if not missing or missing[1].startswith(RUN):
            return ""
        return "" if getattr(sys.modules.get(missing[2]), "__file__", None) else missing[1]


def for_want_of(library: str, name: str, **more: object) -> Result:
    """Return the result for an answer that cannot be tried here."""
    words = (
        f"`{name}` needs the library `{library}`, which is not installed where it was marked. "
        "So it could not be tried, and it may be right or wrong."
    )
    verdict = Verdict("not checked", [prose(words, "Not checked.")])
    return Result.of(verdict, **more | {"remark": f"the library {library} is not installed"})
