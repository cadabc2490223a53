"""The order in which causes are tried. A cause comes before its own symptoms."""

from collections.abc import Callable
from enum import Enum, auto
from typing import NamedTuple

from cardkit.checker.diagnosis import Diagnosis
from cardkit.checker.search.inquiry import Inquiry

Detect = Callable[[Inquiry], Diagnosis | None]


class Phase(Enum):
    """Phases are tried from top to bottom, and so are the detectors of one phase in its file."""

    OUTSIDE = auto()  # outside.py: another answer, a set's order, a global or an earlier call.
    MISLEADING_CODE = auto()  # slips.py: code that would make a declared mistake's advice untrue.
    DECLARED = auto()  # declared.py: the exercise's own mistakes.
    RAISING = auto()  # raising.py: an error that the case asks for, or a file that it lacks.
    OBJECTS = auto()  # objects.py: how a class is put together.
    SLIPS = auto()  # slips.py: a line that does not do what it seems to.
    RESULTS = auto()  # result_kinds.py: no result, always the same one, or another type.
    ENDINGS = auto()  # runs.py: how the call ended, and what it left behind.
    EDGE_CASES = auto()  # inputs.py: only special inputs fail, such as the empty list.
    ERRORS = auto()  # runs.py: any other error.
    SYMPTOMS = auto()  # differences.py: how the wrong results differ from the right ones.
    INPUTS = auto()  # inputs.py: a broad kind of input fails, such as unsorted lists.


class Detector(NamedTuple):
    """A function that looks for one or more general causes."""

    detect: Detect
    for_methods: bool


DETECTORS: dict[Phase, list[Detector]] = {phase: [] for phase in Phase}


def detector(phase: Phase, *, for_methods: bool = False) -> Callable[[Detect], Detect]:
    """Have the decorated function tried in a phase, and with `for_methods` on a class too.

    Leave that out if it compares what single calls are given and return.
    """

    def register(detect: Detect) -> Detect:
        DETECTORS[phase].append(Detector(detect, for_methods))
        return detect

    return register
