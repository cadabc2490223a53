"""A worked answer as lines to put in order, with a wrong one or two: a Parsons problem."""

import ast
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from itertools import islice
from random import Random
from types import CellType, FunctionType
from typing import Any

from cardkit.checker import Attempt, Exercise, Verdict, examine
from cardkit.checker.search.edits import Vocabulary, expression_edits
from cardkit.checker.search.program import CodePart, Edit, EditKind, Source
from cardkit.common.syntax import register_source
from cardkit.practice.outline import Arrangement, Outline, without_block
from cardkit.report import prose
from cardkit.runner.error_meanings import meaning_of
from cardkit.runner.experiments import experiment
from cardkit.runner.snapshot import Snapshot
from cardkit.runner.source import Line
from cardkit.runner.variables import functions_of

# The likeliest come first.
_SLIPS = [
    {EditKind.BOUNDARY, EditKind.CONNECTIVE, EditKind.FUNCTION, EditKind.ATTRIBUTE},
    {EditKind.OPERATOR, EditKind.CONSTANT, EditKind.ARGUMENTS, EditKind.SURPLUS, EditKind.NEGATION},
    {EditKind.COMPARISON, EditKind.BY_ONE, EditKind.NAME},
]
# These are sought in the new part, which is followed by its whole line.
_NONSENSE = re.compile(
    r"\A(round|reversed|float|sum|str)\(|\A\w+\(\)$|^while (False|not True)|^raise [\"']"
    r"|is (not )?(False|0)|= -1$|\+= 0$|^(?P<same>\S+) = (?P=same)$",
    re.MULTILINE,
)
_NEAR_SIGNS = [{ast.Add, ast.Sub}, {ast.Div, ast.FloorDiv, ast.Mod}]
_MAX_TRIES, _LONG = 16, 5
_LAYOUT = {
    "expected an indented block": "A line that ends with `:` needs a line under it that is one "
    "step further to the right.",
    "unexpected indent": "This line is further to the right than the one above. It may be so only "
    "under a line that ends with `:`, and then by one step.",
    "unindent does not match": "This line stands under no line above it. Was one of those moved "
    "two steps to the right?",
}


class Board:
    """One function's puzzle. `variables` are those among which the worked answer was defined."""

    def __init__(
        self,
        exercise: Exercise,
        course: Mapping[str, Exercise],
        outline: Outline,
        variables: Mapping[str, Any],
        seed: int,
    ) -> None:
        self.outline, self._exercise, self._course = outline, exercise, course
        self._variables, self._rng = variables, Random(f"{seed} {outline.name}")

    @cached_property
    def wrong_lines(self) -> list[str]:
        """Near copies of right lines. With one in the place of its model, the answer fails."""
        answer, name = self._answer(self.outline.body), self.outline.name
        function = functions_of(vars(answer)[name] if self.outline.owner else answer)[0]
        wanted = 1 if 2 < len(self.outline.body) < _LONG else 2
        taken: dict[str, int] = {}
        for index, text in islice(_slips(self.outline, function, taken, self._rng), _MAX_TRIES):
            body = list(self.outline.body)
            body[index] = text, body[index][1]
            if self._fails(body):
                taken[text] = index
            if len(taken) == wanted:
                break
        return list(taken)

    @cached_property
    def lines(self) -> list[str]:
        """All the lines, mixed."""
        right = [text for text, _ in self.outline.body]
        lines = [*right, *self.wrong_lines]
        self._rng.shuffle(lines)
        return lines[::-1] if [line for line in lines if line in right] == right else lines

    def judge(self, arrangement: Arrangement) -> Verdict:
        """Return the checker's verdict, unless the lines pass with one that should stay out."""
        verdict = self._examine(arrangement)
        if not verdict or (index := self._needless_line(arrangement)) is None:
            return verdict
        number = len(self.outline.heading) + index + 1
        return Verdict(
            "failed",
            "The results are right, but one of these lines does not belong here.",
            code_lines=[Line(self.outline.name, number, arrangement[index][0])],
            question="Does this line ever run, and does it make a difference? Move it out.",
            replay=verdict.replay,
        )

    def _needless_line(self, arrangement: Arrangement) -> int | None:
        """Find a wrong line that is idle. One that does the work of a right line may stay."""
        wrong = [index for index, (text, _) in enumerate(arrangement) if text in self.wrong_lines]
        for index in wrong:
            if self._examine(without_block(arrangement, index)):
                return index
        return wrong[0] if len(arrangement) > len(self.outline.body) and wrong else None

    def _examine(self, arrangement: Arrangement) -> Verdict:
        """Return the checker's verdict, or say why Python cannot read the lines."""
        try:
            answer = self._answer(arrangement)
        except SyntaxError as error:
            return self._unreadable(arrangement, error)
        with experiment(Snapshot(answer)):
            verdict = examine(self._exercise, answer, self._course).for_a_page()
        return self._keep_to_the_arranged(verdict) if verdict.status == "failed" else verdict

    def _unreadable(self, arrangement: Arrangement, error: SyntaxError) -> Verdict:
        rows = self.outline.source(arrangement).splitlines()
        above = re.search(r"on line (\d+)", error.msg)
        number = min(int(above[1]) if above else error.lineno or 1, len(rows))
        line, message = rows[number - 1].strip(), f"{type(error).__name__}: {error.msg}"
        meaning = next((_LAYOUT[start] for start in _LAYOUT if error.msg.startswith(start)), "")
        if line.startswith(("elif", "else", "except", "finally")) and not meaning:
            meaning = "This line must stand in line with the `if` or `try` that it belongs to."
        return Verdict(
            "failed",
            "Python cannot read these lines.",
            code_lines=[Line(self.outline.name, number, line)],
            question=meaning or meaning_of(message, line),
        )

    def _keep_to_the_arranged(self, verdict: Verdict) -> Verdict:
        """All that was supplied is right, whichever method or helper the trouble shows in."""
        name = self.outline.name
        words = f"The other methods are supplied, and right. So the cause is in `{name}`."
        return replace(
            verdict,
            methods={},
            traceback=[line for line in verdict.traceback if line.function == name],
            code_lines=[line for line in verdict.code_lines if line.function == name],
            appendix=[prose(words)] if verdict.methods else [],
        )

    def _answer(self, arrangement: Arrangement) -> Any:
        """Define it in a copy of the variables, so that only its own lines are searched."""
        outline, source = self.outline, self.outline.source(arrangement)
        file = register_source("puzzle", source.removesuffix("\n"))
        variables = dict(self._variables)
        exec(compile(source, file, "exec", dont_inherit=True), variables)
        if not outline.owner:
            return variables[outline.name]
        worked = self._variables[outline.owner]
        method = vars(variables[outline.owner])[outline.name]
        # The arranged method comes first, which makes it the one whose lines are pointed at.
        variables[outline.owner] = whole = type(outline.owner, (worked,), {outline.name: method})
        whole.__module__ = "__main__"
        function = functions_of(method)[0]
        cells: dict[str, CellType] = dict(
            zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
        )
        if "__class__" in cells:  # So that `super()` passes over the worked class.
            cells["__class__"].cell_contents = worked
        return whole

    def _fails(self, body: Arrangement) -> bool:
        """A line that only makes the answer slow, or trips up a judge, is not taken."""
        exercise, name = self._exercise, self.outline.name
        try:
            answer = self._answer(body)
            parts = [part for part in exercise.parts if name in part.method]
            parts += [part for part in exercise.parts if part not in parts and name[:2] == "__"]
            for part in parts or exercise.parts or [exercise]:
                attempt = Attempt(part, answer, budget=replace(part.budget, brief=True))
                with attempt, experiment(attempt.outside):
                    if attempt.cases and not attempt.passed:
                        return not attempt.failure.run.endless
        except Exception:
            return False
        return False


# ---------------------------------------------------------------- the wrong lines


def _slips(
    outline: Outline, function: FunctionType, taken: Mapping[str, int], rng: Random
) -> Iterator[tuple[int, str]]:
    """Yield the index of a line and a copy of it with a beginner's slip.

    `taken` has the wrong lines that the caller has kept so far, each with the index of its model.
    """
    right = {text for text, _ in outline.body}
    if not (source := Source.of(function)) or any("\n" in text for text in right):
        return
    for part, edit in _likely_edits(source, rng):
        index = part.node.lineno - len(outline.heading) - 1
        is_free = index not in taken.values() or len(outline.body) == 1
        if is_free and _is_plausible(part, edit.kind) and (new := _edited_text(part, edit)):
            text = _spliced(outline.source(outline.body), part.node, new)
            if text not in (*right, *taken) and not _NONSENSE.search(f"{new}\n{text}"):
                yield index, text


def _likely_edits(source: Source, rng: Random) -> list[tuple[CodePart, Edit]]:
    """Return edits of the expressions, the likeliest kinds first and otherwise in random order."""
    parts = [part for part in source.parts() if isinstance(part.node, ast.expr)]
    links = ["next"] if "next" in source.code.co_names else []
    words = Vocabulary(source.variables, [], links, [])
    edits = [(part, edit) for part in parts for edit in expression_edits(part, words)]
    rng.shuffle(edits)
    return [(part, edit) for kinds in _SLIPS for part, edit in edits if edit.kind in kinds]


def _edited_text(part: CodePart, edit: Edit) -> str:
    """Return a part as an edit leaves it, or "" if that is no program or an unlikely operator."""
    with edit.applied() as compiles:
        if not compiles or (edit.kind is EditKind.OPERATOR and not _is_a_near_sign(part)):
            return ""
        return ast.unparse(part.box[part.key])


def _is_plausible(part: CodePart, kind: EditKind) -> bool:
    """Nobody writes `count.next` or `hand + 1`, and columns inside an f-string are unreliable."""
    outer: CodePart | None = part
    while outer:
        if isinstance(outer.node, ast.JoinedStr):
            return False
        outer = outer.parent
    if kind is EditKind.ATTRIBUTE:
        return isinstance(part.node, ast.Attribute) and part.node.attr == "next"
    if kind is EditKind.CONSTANT:
        return not isinstance(part.above, ast.Dict) and part.text != "None"
    if kind is EditKind.BY_ONE:
        return part.key == "slice" or part.text.startswith("len(")
    return not (kind is EditKind.SURPLUS and isinstance(part.above, ast.Expr))


def _is_a_near_sign(edited: CodePart) -> bool:
    before = ast.parse(edited.source.quote(edited.node), mode="eval").body
    signs = {type(getattr(node, "op", None)) for node in (before, edited.node)}
    return any(signs <= near for near in _NEAR_SIGNS)


def _spliced(source: str, old: Any, new: str) -> str:
    line: bytes = source.splitlines()[old.lineno - 1].encode("utf-8")
    before = line[: old.col_offset].decode("utf-8")
    after = line[old.end_col_offset :].decode("utf-8")
    is_double = '"' not in new and (b'"' in line or b"'" not in line)
    return (before + (new.replace("'", '"') if is_double else new) + after).strip()
