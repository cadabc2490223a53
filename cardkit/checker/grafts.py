"""Put right methods into a student's class, so that its other methods can be tried."""

import ast
import inspect
import linecache
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import count, islice, product
from typing import Any

from cardkit.checker.exercise import Exercise, MethodKind
from cardkit.runner.inspection import definition
from cardkit.runner.variables import functions_of

_MAX_RENAMINGS = 30
_files = count()


@dataclass(frozen=True, eq=False)
class Graft:
    """A subclass of the answer. If `faithful`, it sets all that the replaced methods did."""

    kind: type
    faithful: bool


def grafts(exercise: Exercise, answer: type, names: Collection[str]) -> Iterator[Graft]:
    """Yield the answer with these methods replaced, in each way that might fit its attributes."""
    parts = [part for part in exercise.parts if part.method[0] in names]
    kinds = [part.kind for part in parts if isinstance(part.kind, MethodKind)]
    mended = {kind.spellings[0]: kind.mend(answer) for kind in kinds if kind.mend}
    for ready in [mended, {}] if mended else [{}]:
        borrowed = [part.method[0] for part in parts if part.method[0] not in ready]
        replaced = [inspect.getattr_static(answer, name, None) for name in borrowed]
        theirs = {name for method in replaced for name in _attributes(_tree(method), stored=True)}
        for methods, stored in _borrowed(exercise.reference, answer, borrowed):
            members = _constants(exercise.reference, answer) | methods | ready
            for part in parts:  # The class may call it by another spelling.
                if (first := part.method[0]) in members and not first.startswith("__"):
                    members |= dict.fromkeys(part.method, members[first])
            members["__module__"] = answer.__module__
            yield Graft(type(answer.__name__, (answer,), members), theirs <= stored)


def _borrowed(
    reference: Any, answer: type, names: list[str]
) -> Iterator[tuple[dict[str, Any], set[str]]]:
    """Yield the reference's methods under each renaming, and the attributes that they then set."""
    methods = {name: inspect.getattr_static(reference, name) for name in names}
    if not all(map(_tree, methods.values())):
        return
    members = (one for base in reference.__mro__ for one in vars(base).values())
    state = {name for one in members for name in _attributes(_tree(one), stored=True)}
    used = {name for method in methods.values() for name in _attributes(_tree(method))}
    used = used & state - _constants(reference, answer).keys()
    trees = map(_tree, functions_of(answer))
    own = sorted({name for tree in trees for name in _attributes(tree, stored=True)})
    choices = [dict.fromkeys([name, *own]) for name in sorted(used)]
    distinct = (new for new in product(*choices) if len(set(new)) == len(new))
    for new in islice(distinct, _MAX_RENAMINGS):
        renaming = dict(zip(sorted(used), new, strict=True))
        stored = {old for one in methods.values() for old in _attributes(_tree(one), stored=True)}
        renamed = {name: _renamed(method, renaming) for name, method in methods.items()}
        yield renamed, {renaming.get(old, old) for old in stored}


def _constants(reference: Any, answer: type) -> dict[str, Any]:
    """Return the functions that a new object of the reference keeps, as a source of chance."""
    with suppress(TypeError):
        kept = vars(reference())
        return {k: staticmethod(v) for k, v in kept.items() if callable(v) and k not in dir(answer)}
    return {}


def _tree(method: Any) -> ast.FunctionDef | None:
    code = getattr(getattr(method, "fget", method), "__code__", None)
    return definition(code) if code else None


def _on_self(tree: ast.FunctionDef | None) -> Iterator[ast.Attribute]:
    if tree and tree.args.args:
        for node in ast.walk(tree):
            if isinstance(node, ast.Attribute) and ast.unparse(node.value) == tree.args.args[0].arg:
                yield node


def _attributes(tree: ast.FunctionDef | None, stored: bool = False) -> set[str]:
    return {node.attr for node in _on_self(tree) if not stored or isinstance(node.ctx, ast.Store)}


def _renamed(method: Any, renaming: Mapping[str, str]) -> Any:
    """The copy gets a file name like a cell's, so that the guard watches it."""
    tree = _tree(method)
    assert tree
    for node in _on_self(tree):
        node.attr = renaming.get(node.attr, node.attr)
    text, filename = f"{ast.unparse(tree)}\n", f"<graft {next(_files)}>"
    linecache.cache[filename] = (len(text), None, text.splitlines(keepends=True), filename)
    space = dict(getattr(method, "fget", method).__globals__)
    exec(compile(text, filename, "exec"), space)
    return space[tree.name]
