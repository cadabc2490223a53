"""Judge identical answers once.

A result is shared only if it comes from a process in which no code has run but what its key
covers. The key is worked out beforehand, by a process that runs no student's code at all.
"""

import ast
import hashlib
import json
import zlib
from collections import OrderedDict
from dataclasses import asdict
from typing import NamedTuple

from cardkit.grading.marking.answers import sources_of
from cardkit.grading.marking.loading import Loader
from cardkit.grading.marking.programs import Program
from cardkit.grading.marking.result import Result
from cardkit.grading.marking.statements import Statement

_MAX_RESULTS, _MAX_BYTES = 1_500, 3_000_000
_MAX_DRAFTS = 4


class Identity(NamedTuple):
    """`key` covers all that the verdict on an answer depends on. `statements` are what it needs."""

    key: str
    program: Program
    statements: list[Statement]


def identify(loader: Loader, name: str) -> Identity | None:
    """Return None for an answer that is in several places, or that uses another file."""
    if len(sources := list(sources_of(loader, name))) != 1:
        return None
    program, called = sources[0]
    chosen = program.needs.of([called])
    drafts = [one for one in chosen if called in one.binds]
    if len(drafts) > _MAX_DRAFTS or any(map(loader.imports_own, chosen)):
        return None
    number = {one: index for index, one in enumerate(chosen)}
    cells = {one.code.co_filename: index for one, index in number.items()}
    code = [
        (one.source, one.first_line, ast.dump(one.node), cells[one.code.co_filename])
        for one in chosen
    ]
    plans = [
        [[number[one] for one in plan] for plan in program.plans(called, chosen, draft)]
        for draft in drafts
    ]
    whole = name, called, code, plans, sorted(program.missing(chosen))
    return Identity(hashlib.sha256(ascii(whole).encode()).hexdigest()[:32], program, chosen)


class Known(NamedTuple):
    """What a marking process is told of a result. `statement` counts among those of its key."""

    status: str
    share: float
    statement: int = 0


Entry = tuple[Known, bytes]


class SharedResults:
    """The results of one run that were of use most recently, within a fixed amount of memory."""

    def __init__(self) -> None:
        self.entries = OrderedDict[str, Entry]()
        self._bytes = 0

    def add(self, key: str, result: Result, statement: int) -> None:
        """Keep a result, without the place that it had in its own hand-in."""
        if key in self.entries:
            return
        packed = zlib.compress(json.dumps(asdict(result) | {"place": ""}).encode(), 1)
        self.entries[key] = Known(result.status, result.share, statement), packed
        self._bytes += len(packed)
        while len(self.entries) > _MAX_RESULTS or self._bytes > _MAX_BYTES:
            self._bytes -= len(self.entries.popitem(last=False)[1][1])

    def use(self, key: str, entry: Entry, place: str) -> Result:
        """Return an entry's result for an answer in this place. It may have been dropped since."""
        if key in self.entries:
            self.entries.move_to_end(key)
        return Result(**json.loads(zlib.decompress(entry[1])) | {"place": place})
