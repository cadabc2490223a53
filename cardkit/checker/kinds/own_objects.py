"""Compare the objects of a class that a student wrote, whose attributes were theirs to name.

When a step such as `a.plus(b)` gives an object of the exercise's class, the object is asked the
questions that the cases ask of any such object, such as `it.x` and `len(it)`. Its replies are
compared in place of its attributes.
"""

import ast
import inspect
from collections.abc import Callable, Collection, Iterable, Iterator
from copy import deepcopy
from typing import Any

from cardkit.runner.contents import Contents, read
from cardkit.runner.states import OPTIONAL
from cardkit.runner.values import MAX_NESTING, State, incomparable_part, plain, same

SUBJECT = "it"
Evaluate = Callable[[str, Any], Any]
"""Returns the reply to a question, given the object that it is about."""

_BUILT_INS = {
    **{"__len__": "len", "__iter__": "list", "__str__": "str", "__repr__": "repr"},
    **{"__bool__": "bool", "__int__": "int", "__float__": "float", "__abs__": "abs"},
}
_MAX_REPEATS = 60
_KNOWN_TO_ALL_STEPS = {"card", "cards"}


def questions_in(sources: Iterable[str], methods: Collection[str]) -> list[str]:
    """Return all that these steps may ask of an object. `methods` are those that they call."""
    found = [f"{_BUILT_INS[name]}({SUBJECT})" for name in methods if name in _BUILT_INS]
    for source in sources:
        for node in ast.walk(ast.parse(source)):
            match node:
                case ast.Attribute(attr=name, ctx=ast.Load()):
                    found.append(f"{SUBJECT}.{name}")
                case ast.Call(ast.Attribute(attr=name), given, named) if name in methods:
                    if _are_constant([*given, *named]):
                        arguments = ", ".join(map(ast.unparse, [*given, *named]))
                        found.append(f"{SUBJECT}.{name}({arguments})")
                case ast.Subscript(slice=key) if "__getitem__" in methods and _are_constant([key]):
                    found.append(f"{SUBJECT}[{ast.unparse(key)}]")
    return list(dict.fromkeys(found))


def _are_constant(trees: Iterable[ast.AST]) -> bool:
    names = {node.id for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Name)}
    return names <= _KNOWN_TO_ALL_STEPS


def questions_for(objects: list[Any], candidates: list[str], evaluate: Evaluate) -> list[str]:
    """Choose the questions that tell something about these objects of the reference's.

    If the cases ask nothing, the public attributes are all that an answer can be held to.
    Otherwise they count only where the answer has them, and only those that the constructor is
    given, since any other may be kept in another form.
    """
    useful = (_as_often_as_useful(question, objects, evaluate) for question in candidates)
    questions = [question for question in useful if question]
    public = _public_attributes(objects)
    if not questions:
        return [f"{SUBJECT}.{name}" for name in public]
    parameters = inspect.signature(type(objects[0])).parameters
    return questions + [
        name + OPTIONAL
        for name in public
        if name in parameters
        and f"{SUBJECT}.{name}" not in questions
        and all(type(read(_attributes(subject)[name])) is not Contents for subject in objects)
    ]


def _public_attributes(objects: list[Any]) -> list[str]:
    """Name the public attributes that all these objects have."""
    public = [name for name in _attributes(objects[0]) if not name.startswith("_")]
    return [name for name in public if all(name in _attributes(subject) for subject in objects)]


def _as_often_as_useful(question: str, objects: list[Any], evaluate: Evaluate) -> str:
    """A question that changes the object, as `it.take()` does, is repeated to see the rest."""
    counts = [
        sum(1 for _ in _useful_replies(question, copy_of(subject), evaluate)) for subject in objects
    ]
    if min(counts) < 2:
        return question if min(counts) else ""
    return f"[{question} for _ in range({min(counts)})]"


def _useful_replies(question: str, subject: Any, evaluate: Evaluate) -> Iterator[Any]:
    for _ in range(_MAX_REPEATS):
        before = plain(subject)
        try:
            reply = evaluate(question, subject)
        except Exception:
            return
        has_changed = not same(before, plain(subject), lenient=True)
        is_an_order = reply is None and has_changed
        without_own = replacing(reply, {type(subject).__name__}, lambda _: None)
        if is_an_order or without_own is not reply or incomparable_part(plain(reply)):
            return
        yield reply
        if not has_changed:
            return


def replies_of(subject: Any, name: str, questions: Iterable[str], evaluate: Evaluate) -> object:
    """Return an object of a class with this name, whose attributes are the subject's replies."""
    replies = type(name, (), {})()
    for question in questions:
        if not question.endswith(OPTIONAL):
            label = question.replace(f"{SUBJECT}.", "", 1)
            vars(replies)[label] = evaluate(question, copy_of(subject))
        elif (attribute := question.removesuffix(OPTIONAL)) in _attributes(subject):
            vars(replies)[question] = _attributes(subject)[attribute]
    return replies


def _attributes(subject: Any) -> dict[str, Any]:
    contents = read(subject)
    return contents.attributes if type(contents) is Contents else {}


def copy_of(subject: Any) -> Any:
    """Return a copy that a question can change, or the object itself if it cannot be copied."""
    try:
        return deepcopy(subject)
    except Exception:
        return subject


def replacing(value: Any, names: set[str], replace: Callable[[Any], Any], depth: int = 0) -> Any:
    """Replace each object of a class with one of these names, in a value or in its containers.

    A value that holds none is returned as it is.
    """
    if type(value) is not State and any(base.__name__ in names for base in type(value).__mro__):
        return replace(value)
    contents = read(value)
    if type(contents) is not Contents or contents.name or depth > MAX_NESTING:
        return value
    items = [replacing(item, names, replace, depth + 1) for item in contents.items]
    if all(new is old for new, old in zip(items, contents.items, strict=True)):
        return value
    if contents.container == "dict":
        return dict(zip(items[::2], items[1::2], strict=True))
    return set(items) if contents.container == "set" else tuple(items)
