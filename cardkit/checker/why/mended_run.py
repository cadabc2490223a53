"""The failing run of a call beside the run that an edit mends."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass

from cardkit.checker.search.laboratory import Laboratory
from cardkit.checker.search.program import CodePart, Edit
from cardkit.checker.search.record import (
    MAX_STEPS,
    Record,
    Step,
    Value,
    recording,
)


@dataclass(frozen=True)
class Runs:
    """The failing run and the mended one, and how the edit has changed the code."""

    edit: Edit
    part: CodePart
    failing: Record
    mended: Record
    # Each expression around the part, from the inside out, and what stands in its place.
    expressions: list[tuple[ast.expr, ast.expr]]
    # The statements that hold the part's after the edit.
    holders: list[ast.AST]

    @property
    def steps(self) -> list[Step]:
        """The failing run's steps at the part's statement."""
        return [step for step in self.failing.steps if step.node is self.part.statement.node]

    @property
    def parting(self) -> Step | None:
        """The last step of the failing run that the mended one has too, or does differently."""
        last = None
        for ours, theirs in zip(self.failing.steps, self.mended.steps, strict=False):
            if ours.node.lineno != theirs.node.lineno:
                return last
            if _outcome(ours) != _outcome(theirs):
                return ours
            last = ours
        return last

    @property
    def telling_step(self) -> Step:
        """The first step at the part's statement from the parting on, or else the last."""
        parting = self.parting
        later = (step for step in self.steps if parting and step.index >= parting.index)
        return next(later, self.steps[-1])

    def differences(self) -> Iterator[tuple[Value, Value]]:
        """Yield the first two values that differ for each of the expressions."""
        for old, new in self.expressions:
            ours = (value for value in self.failing.values if value.node is old)
            theirs = (value for value in self.mended.values if value.node is new)
            pairs = zip(ours, theirs, strict=False)
            yield from [pair for pair in pairs if pair[0].shot.whole != pair[1].shot.whole][:1]


def _outcome(step: Step) -> object:
    result = step.call.result if isinstance(step.node, ast.Return) else None
    return {name: shot.whole for name, shot in step.after.items()}, result and result.shot.whole


def both_runs(lab: Laboratory, edit: Edit, failing: Record) -> Runs:
    """Record the failing call once more, with the edit."""
    part = next(part for part in edit.source.parts() if part.node is edit.node)
    around = [outer for outer in part.outwards() if not outer.is_statement]
    with lab.editing(edit), recording(lab) as record:
        mended = record(failing.trial.case, MAX_STEPS)
        expressions = [(outer.node, outer.box[outer.key]) for outer in around]
        moved = [other for other in edit.source.parts() if other.node is part.node]
        holders = [outer.node for other in moved for outer in other.outwards()][1:]
    return Runs(edit, part, failing, mended, expressions, holders)
