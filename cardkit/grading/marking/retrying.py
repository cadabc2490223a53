"""Try a failed answer again, with references in place of the earlier answers that did not pass."""

import ast
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import takewhile

from cardkit.course.catalogue import Course
from cardkit.grading.marking.answers import Judged, judge, sources_of
from cardkit.grading.marking.loading import Loaded, Loader
from cardkit.grading.marking.result import Result
from cardkit.grading.marking.statements import Statement


def earlier_answers(loader: Loader, name: str, course: Course) -> list[str]:
    """Name the earlier exercises whose answers this one may use. No code is run."""
    earlier = list(takewhile(name.__ne__, course.lesson_of))
    used: set[str] = set()
    for program, called in sources_of(loader, name):
        parts = loader.reach(program, called)
        statements = [one for chosen in parts.values() for one in chosen]
        mentioned = {name for one in statements for name in _mentions(one)}.intersection(earlier)
        used |= {one for one in mentioned if any(loader.is_home(part, one) for part in parts)}
    return [one for one in earlier if one in used]


def _mentions(statement: Statement) -> set[str]:
    """The global names that it reads, and those that it may take from another file."""
    names = set(statement.reads)
    for node in statement.nodes:
        if isinstance(node, ast.Attribute | ast.alias):
            names.add(node.attr if isinstance(node, ast.Attribute) else node.name)
    return names


def retry(
    loader: Loader,
    name: str,
    wrong: Sequence[str],
    course: Course,
    seed: int,
    begin: Callable[[], object],
) -> Result:
    """Return the best result with stand-ins for the `wrong` ones, and how much of it works."""
    stand_ins, best = {one: course[one].reference for one in wrong}, Result("failed")
    with loader.standing_in(stand_ins):
        for judged in judge(loader, name, course, seed, begin, explain=False):
            result = judged.result
            if result.status == "not checked":
                return result
            worth = 1 if result.status == "passed" else result.share
            if worth > best.retried and not _hands_over(judged.loaded, stand_ins):
                best = replace(best, stand_ins=_called(judged, stand_ins), retried=worth)
            if best.retried == 1:
                break
    return best


def _called(judged: Judged, stand_ins: dict[str, Callable[..., object]]) -> list[str]:
    """One that no case has called has done its work while the answer was loaded."""
    called = [n for n, one in stand_ins.items() if any(run.did_call(one) for run in judged.runs)]
    return called or list(stand_ins)


def _hands_over(loaded: Loaded, stand_ins: dict[str, Callable[..., object]]) -> bool:
    """Whether the answer is a stand-in, or does nothing but pass its arguments on to one."""
    if any(loaded.answer is one for one in stand_ins.values()):
        return True
    assert loaded.statement
    match loaded.statement.node:
        case ast.FunctionDef(body=body) | ast.ClassDef(body=body):
            doing = [one for one in body if not isinstance(one, ast.Pass)]
            values = [getattr(one, "value", one) for one in doing]
        case ast.Assign(value=ast.Lambda(body=value)):
            values = [value]
        case _:
            return False
    match [one for one in values if not isinstance(one, ast.Constant | ast.Name)]:
        case []:
            return True
        case [ast.Call(ast.Name(callee) | ast.Attribute(attr=callee), given, keywords)]:
            passed = [*given, *(one.value for one in keywords)]
            as_they_came = all(isinstance(one, ast.Name | ast.Starred) for one in passed)
            return callee in stand_ins and as_they_came
    return False
