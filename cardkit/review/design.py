"""How a program is divided up: the jobs of its functions, its globals, and its objects' fields."""

import ast
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum

from cardkit.common.syntax import (
    Definition,
    Function,
    Loop,
    called,
    changed_by,
    is_elif,
    is_text,
    root_name,
    span,
    walk,
)
from cardkit.common.wording import a_few, line_range, quoted_names
from cardkit.review.code import Code, Scope
from cardkit.review.kinds import Finding, Kind

# Sizes are in statements. A function is too long whatever it does, or with so many kinds of job.
_TOO_LONG = 30
_TOO_LONG_WITH_JOBS = {2: 20, 3: 11}
_LONGEST_SCRIPT = 15
_DEEPEST = 4

# A node of a linked list is plain data, which its list's code is meant to set.
_LINKS = {"next", "prev", "previous", "next_node", "nextNode", "next_card", "link"}
_NODE_FIELDS = _LINKS | {"card", "data", "value", "item"}


# ------------------------------------------------------------ jobs


class _Role(Enum):
    ASKS = "asks for input"
    PRINTS = "prints"
    COMPUTES = "works out"


@dataclass(frozen=True)
class _Job:
    role: _Role
    statement: ast.stmt
    result: str = ""

    @property
    def action(self) -> str:
        return f"{self.role.value} `{self.result}`" if self.result else self.role.value


def several_jobs(code: Code) -> Iterator[Finding]:
    """A function that is very long, or that asks, computes and prints at some length."""
    sizes = [(_size(scope), function) for function, scope in code.functions() if not scope.in_test]
    for size, function in sorted(sizes, key=lambda pair: -pair[0]):
        jobs = list(_jobs(function.body, code))
        roles = {job.role for job in jobs}
        has_many = len(jobs) >= 3 and _Role.COMPUTES in roles
        if size > (_TOO_LONG_WITH_JOBS.get(len(roles), _TOO_LONG) if has_many else _TOO_LONG):
            words = f"`{function.name}` is {len(span(function))} lines long.{_tour(jobs)}"
            yield Kind.SEVERAL_JOBS.at(function, words, function.name, span(function))


def outside_functions(code: Code) -> Iterator[Finding]:
    """A program that does much of its work at the top level."""
    work = [statement for statement in code.tree.body if _is_work(statement)]
    if code.whole and _size(code.top) > _LONGEST_SCRIPT:
        lines = [line for statement in work for line in span(statement)]
        count = sum(bool(code.lines[line - 1].strip()) for line in lines)
        words = f"{count} lines of this program are in no function."
        yield Kind.OUTSIDE_FUNCTIONS.at(work[0], words + _tour(list(_jobs(work, code))), also=lines)


def _is_work(statement: ast.stmt) -> bool:
    """Whether a statement is more than an import, a definition, a constant or a test."""
    match statement:
        case ast.Assign(targets=[target]) | ast.AnnAssign(target=target):
            parts = [part for part in ast.walk(target) if isinstance(part, ast.Name)]
            return not all(part.id.isupper() for part in parts)
    is_set_up = isinstance(statement, Definition | ast.Import | ast.ImportFrom | ast.Assert)
    return not (is_set_up or is_text(statement))


def _size(scope: Scope) -> int:
    """Count a scope's statements. A run of prints, or of settings of fields, is easy to read."""
    size, before = 0, ""
    for statement in scope.nodes:
        if isinstance(statement, ast.stmt) and _is_work(statement):
            match statement:
                case ast.Expr(value=call) if called(call) == "print":
                    run = "print"
                case ast.Assign(targets=[ast.Attribute(value=ast.Name(id="self"))]):
                    run = "field"
                case _:
                    run = ""
            size += not run or run != before
            before = run
    return size


def _jobs(block: Sequence[ast.stmt], code: Code) -> Iterator[_Job]:
    """Yield what the parts of a block do. A part that is most of the block is looked into."""
    total = sum(code.statement_count[statement] for statement in block)
    for statement in block:
        size = code.statement_count[statement]
        if isinstance(statement, Definition):
            continue
        if isinstance(statement, Loop | ast.If | ast.With) and size > max(total / 2, 12):
            yield from _jobs([*statement.body, *getattr(statement, "orelse", ())], code)
        elif job := _job_of(statement):
            yield job


def _job_of(statement: ast.stmt) -> _Job | None:
    nodes = list(ast.walk(statement))
    calls = set(map(called, nodes))
    if "input" in calls:
        return _Job(_Role.ASKS, statement)
    if "print" in calls:
        return _Job(_Role.PRINTS, statement)
    if not any(isinstance(node, Loop) for node in nodes):
        return None
    changed = [changed_by(node) for node in nodes]
    changed += [node.target for node in nodes if isinstance(node, ast.AugAssign)]
    changed += [node.targets[0] for node in nodes if isinstance(node, ast.Assign)]
    results = [node.id for node in changed if isinstance(node, ast.Name)]
    return _Job(_Role.COMPUTES, statement, results[0]) if results else None


def _tour(jobs: Sequence[_Job]) -> str:
    """Return a sentence on the largest job of each role, if there are several."""
    by_size = sorted(jobs, key=lambda job: (len(span(job.statement)), -job.statement.lineno))
    largest = {job.role: job for job in by_size}.values()
    if len(largest) < 2:
        return ""
    in_order = sorted(largest, key=lambda job: job.statement.lineno)
    return f" It {a_few(f'{job.action} ({line_range(span(job.statement))})' for job in in_order)}."


def deep_nesting(code: Code) -> Iterator[Finding]:
    """The first block of a function that lies too many loops and tests deep."""
    for scope in code.scopes:
        depth: dict[ast.AST, int] = defaultdict(int)
        for node in scope.nodes:
            parent = code.parent[node]
            opens = isinstance(node, Loop | ast.If) and not is_elif(node, parent)
            depth[node] = depth[parent] + opens
            if depth[node] > _DEEPEST:
                words = f"This line is inside {_DEEPEST} other loops and tests."
                yield Kind.DEEP_NESTING.at(node, words)
                break


# ------------------------------------------------------------ globals


def global_variables(code: Code) -> Iterator[Finding]:
    """A function that changes a variable from outside, or reads one that is no constant."""
    for name, node, function in _changed_globals(code):
        words = f"`{function.name}` changes `{name}`, which lives outside it."
        yield Kind.GLOBAL_VARIABLE.at(node, words, name)
    varying = _varying(code) if code.whole else set()
    for function, scope in code.functions():
        for name, mentions in scope.mentions.items():
            may_vary = (name in varying or name in scope.declared) and not name.isupper()
            if may_vary and _is_global(name, scope, code):
                words = f"`{function.name}` relies on `{name}`, which lives outside it."
                yield Kind.GLOBAL_VARIABLE.at(mentions[0], words, name)


def _changed_globals(code: Code) -> Iterator[tuple[str, ast.AST, Function]]:
    modules = _imported(code) | (sys.stdlib_module_names - code.top.assignments.keys())
    for function, scope in code.functions():
        for name, node in _changes_in(scope):
            if name not in modules and _is_global(name, scope, code):
                yield name, node, function


def _imported(code: Code) -> set[str]:
    return {alias.asname or alias.name for alias in code.all(ast.alias)}


def _changes_in(scope: Scope) -> Iterator[tuple[str, ast.AST]]:
    for name, statement in scope.declared.items():
        if name in scope.assignments:
            yield name, statement
    for node in scope.nodes:
        changed = changed_by(node)
        if isinstance(changed, ast.Name) and changed.id in scope.mentions:
            yield changed.id, node


def _is_global(name: str, scope: Scope, code: Code) -> bool:
    if name in scope.declared:
        return isinstance(scope.declared[name], ast.Global)
    while scope is not code.top:
        if scope.owns(name):
            return False
        scope = code.scope_of[scope.node]
    return name in code.top.assignments or not code.whole


def _varying(code: Code) -> set[str]:
    """Return the top-level variables that are set again, or come from the program's own work."""
    own = {"input", *(node.name for node in code.top.nodes if isinstance(node, Definition))}
    varying = set()
    for name, (first, *later) in code.top.assignments.items():
        statement = code.statement_of(first)
        if later or isinstance(statement, ast.For) or own & set(map(called, ast.walk(statement))):
            varying.add(name)
    return varying


# ------------------------------------------------------------ other objects' fields


def reaching_inside(code: Code) -> Iterator[Finding]:
    """Code that changes another object's field, follows its links, or uses a private name."""
    owners = _owners_of_fields(code)
    changed = set(map(changed_by, code.nodes))
    modules = _imported(code)
    for node in code.all(ast.Attribute):
        if _is_own(node, owners, code) or root_name(node) in modules:
            continue
        is_changed = node in changed or not isinstance(node.ctx, ast.Load)
        is_followed = getattr(code.parent[node], "attr", "") in _LINKS
        if _is_private(node.attr):
            words = f"{code.quote(node)} starts with `_`, so it is meant for its own class alone."
            yield Kind.REACHES_INSIDE.at(node, words, code.text_of(node))
        elif (is_changed or is_followed) and (whose := _whose(node, owners, code)):
            verb = "changes" if is_changed else "follows the links from"
            words = f"This line {verb} {code.quote(node)}, which is {whose}."
            yield Kind.REACHES_INSIDE.at(node, words, code.text_of(node))


def _owners_of_fields(code: Code) -> dict[str, list[ast.ClassDef]]:
    """Return the classes that set each field on `self`, or define a private method of that name."""
    owners: dict[str, list[ast.ClassDef]] = defaultdict(list)
    for owner in code.all(ast.ClassDef):
        fields = {node.name for node in owner.body if isinstance(node, Function)}
        fields = set(filter(_is_private, fields))
        for node in walk(owner.body):
            match node:
                case ast.Attribute(value=ast.Name(id="self"), ctx=ast.Store(), attr=field):
                    fields.add(field)
        for field in fields:
            owners[field].append(owner)
    return owners


def _is_private(field: str) -> bool:
    of_named_tuples = ("_replace", "_asdict", "_fields", "_make")
    return field.startswith("_") and not field.endswith("_") and field not in of_named_tuples


def _is_own(node: ast.Attribute, owners: dict[str, list[ast.ClassDef]], code: Code) -> bool:
    """Whether a field or method is used by its own class, or by a test."""
    if getattr(node.value, "id", "") in ("self", "cls") or called(node.value) == "super":
        return True
    if code.scope_of[node].in_test:
        return True
    inside = [outer for outer in code.around(node) if isinstance(outer, ast.ClassDef)]
    if inside and getattr(node.value, "id", "") in list(code.scope_of[node].parameters)[:1]:
        return True  # It is `self` under another name.
    return any(owner in inside for owner in owners.get(node.attr, ()))


def _whose(node: ast.Attribute, owners: dict[str, list[ast.ClassDef]], code: Code) -> str:
    """Say whose field this is. It is "" for plain data, and for a method or a library's field."""
    if node.attr in _NODE_FIELDS:
        return ""
    if classes := owners.get(node.attr):
        is_guarded = all(map(_has_behaviour, classes))
        return f"a field of {quoted_names(owner.name for owner in classes)}" if is_guarded else ""
    holder = getattr(node.value, "id", "")
    is_unseen = not code.whole and not code.all(ast.ClassDef)
    is_handed_in = is_unseen and holder in code.scope_of[node].parameters
    return f"a part of `{holder}`" if is_handed_in else ""


def _has_behaviour(owner: ast.ClassDef) -> bool:
    """Whether a class has methods of its own, and so is more than a record or a node."""
    methods = [node.name for node in owner.body if isinstance(node, Function)]
    return any(not name.startswith("__") for name in methods) and "node" not in owner.name.lower()


DETECTORS = (several_jobs, outside_functions, deep_nesting, global_variables, reaching_inside)
