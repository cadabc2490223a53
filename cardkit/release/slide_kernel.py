"""What the slides' page asks of its kernel, besides running cells.

The page runs cells ahead of the class and runs old ones again. So the variables are kept after
each cell, and a cell always starts from those that the cell before it left.
"""

import ast
import os
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from types import CodeType, ModuleType
from typing import Any

from IPython.display import JSON, display
from IPython.utils.capture import capture_output

from cardkit import views
from cardkit.common.usage import UsageError
from cardkit.report import Report, prose
from cardkit.runner import run
from cardkit.runner.kernel import PAGE, current_shell
from cardkit.runner.shared_state import GLOBAL_RANDOM
from cardkit.runner.snapshot import Snapshot
from cardkit.runner.variables import functions_of
from cardkit.student.predictions import forget_answers
from cardkit.views.questions import Prediction, answer_in_words

START = ""
_IPYTHONS_OWN = re.compile(r"_+|_i+|_i?\d+|_[iod]h|__\w+__|In|Out")
_WATCH = "__watch__"
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Lambda)

_kept: dict[str, tuple[dict[str, Any], Snapshot]] = {}


def prepare(scratch: str) -> None:
    """Keep verdicts in memory, even in a work folder, and move to any `scratch` folder."""
    PAGE.keeps_progress, PAGE.how_to_interrupt = False, "press the “i” key"
    if scratch:
        os.chdir(scratch)
    keep(START)


def _variables() -> dict[str, Any]:
    everything = current_shell().user_ns
    return {name: value for name, value in everything.items() if not _IPYTHONS_OWN.fullmatch(name)}


def keep(cell: str) -> None:
    """Note the variables, and all that they hold, as this cell has left them."""
    variables = _variables()
    _kept[cell] = variables, Snapshot(variables)


def rewind(cell: str, new_chance: bool = False) -> None:
    """Go back or on to how a cell left things. With `new_chance`, `random` does not go with it."""
    variables, snapshot = _kept[cell]
    chance, everything = GLOBAL_RANDOM.getstate(), current_shell().user_ns
    snapshot.restore()
    for name in _variables().keys() - variables.keys():
        del everything[name]
    everything.update(variables)
    if new_chance:
        GLOBAL_RANDOM.setstate(chance)
    forget_answers()


def answer_to(model: str) -> JSON:
    """Return the words of the prediction that has this id, for the speaker's window."""
    from ipywidgets import widget_serialization

    widget = widget_serialization["from_json"](f"IPY_MODEL_{model}", None)
    if not isinstance(widget, Prediction):
        return JSON([])
    words = [f"The answer is {answer_in_words(widget.question)}.", widget.question.why]
    return JSON([prose(text).html for text in words if text])


# ------------------------------------------------------------ a cell's calls in the stepper


@dataclass(frozen=True)
class _Call:
    label: str
    function: Callable[..., Any]
    arguments: Sequence[Any]
    typed: Sequence[object] = ()


class _Reached(BaseException):
    """Ends a cell just before the call that is wanted."""


class _Watching(ast.NodeTransformer):
    """Turns `f(x)` into `__watch__("f(x)", f, x)`, except inside a definition."""

    def visit(self, node: ast.AST) -> ast.AST:
        if isinstance(node, _DEFINITIONS):
            return node
        label = ast.unparse(node) if isinstance(node, ast.Call) else ""
        self.generic_visit(node)
        if isinstance(node, ast.Call):
            node.args = [ast.Constant(label), node.func, *node.args]
            node.func = ast.Name(_WATCH, ast.Load())
        return node


def step_through(source: str, before: str, number: int) -> None:
    """Show one of a cell's calls in the stepper, from the variables that `before` left.

    Calls count from 0 in the order in which they are first made. After the last comes the whole
    cell, and then the first again.
    """
    source = current_shell().transform_cell(source)
    try:
        with capture_output():
            rewind(before)
            calls = _calls(source, number)
            if len(calls) <= number:
                number %= len(calls) + 1
                rewind(before)
                calls = _calls(source, number) if number < len(calls) else []
            call = calls[number] if calls else _whole_cell(source)
            stepper = views.Stepper(call.function, *call.arguments, typed=call.typed)
    except (SyntaxError, UsageError) as error:
        display(Report([prose(str(error), "There is nothing to step through.")]))
        return
    display(stepper, metadata={"call": call.label})


def _calls(source: str, last: int) -> list[_Call]:
    """Run a cell under guard up to its call with the number `last`, and return those so far."""
    calls: dict[str, _Call] = {}

    def watch(label: str, function: Any, /, *arguments: Any, **keywords: Any) -> Any:
        call = _Call(label, partial(function, **keywords) if keywords else function, arguments)
        if arguments and (function is views.Stepper or function is views.rehearse):
            call = _Call(label, arguments[0], arguments[1:], keywords.get("typed", ()))
        if not isinstance(call.function, type) and functions_of(call.function):
            calls.setdefault(label, call)
        if len(calls) > last:
            raise _Reached
        return function(*arguments, **keywords)

    code = _compiled(source, _Watching().visit(ast.parse(source)))
    variables = current_shell().user_ns
    variables[_WATCH] = watch
    run(lambda: exec(code, variables))
    return list(calls.values())


def _whole_cell(source: str) -> _Call:
    """Make the cell a function, whose parameters are the variables that it uses."""
    tree, variables = ast.parse(source), _variables()
    used = dict.fromkeys(_names_read(tree))
    names = [name for name in used if name in variables and _is_data(variables[name])]
    in_text = _lines_inside_text(ast.walk(tree))
    body = [
        line if number in in_text else f"    {line}"
        for number, line in enumerate(source.splitlines(), 1)
    ]
    definition = "\n".join([f"def this_cell({', '.join(names)}):", *body, ""])
    exec(_compiled(definition, ast.parse(definition)), current_shell().user_ns, made := {})  # type: ignore[var-annotated]
    return _Call("The whole cell", made["this_cell"], [variables[name] for name in names])


def _names_read(node: ast.AST) -> list[str]:
    """Return the names whose earlier values this code may use, outside any definition."""
    if isinstance(node, ast.Name):
        return [node.id] if isinstance(node.ctx, ast.Load) else []
    parts = [] if isinstance(node, _DEFINITIONS) else ast.iter_child_nodes(node)
    names = [name for part in parts for name in _names_read(part)]
    if isinstance(node, ast.AugAssign):
        return [ast.unparse(node.target), *names]
    if isinstance(node, ast.For):
        return [*_names_read(node.iter), *(n for n in names if n != ast.unparse(node.target))]
    return names


def _is_data(value: object) -> bool:
    return not callable(value) and not isinstance(value, ModuleType)


def _lines_inside_text(nodes: Iterable[ast.AST]) -> set[int]:
    """Return the lines that go on with a string, which an indentation would change."""
    texts = [node for node in nodes if isinstance(node, ast.Constant | ast.JoinedStr)]
    return {line + 1 for text in texts for line in range(text.lineno, text.end_lineno or 0)}


def _compiled(source: str, tree: Any) -> CodeType:
    """Compile under a name by which the stepper can find the lines."""
    filename = current_shell().compile.cache(source)
    code: CodeType = compile(ast.fix_missing_locations(tree), filename, "exec")
    return code
