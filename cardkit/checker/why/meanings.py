"""What the operators and library calls do that beginners most often take for something else.

A call's meaning is told only if it has made a difference with the values that it was given.
"""

import ast
import re
from collections.abc import Callable
from contextlib import suppress
from enum import Enum, auto
from operator import length_hint
from typing import Any, NamedTuple

from cardkit.checker.search.record import Step, Value

_OPERATORS: dict[type, str] = {
    ast.Div: "`/` always gives a decimal.",
    ast.FloorDiv: "`//` divides, and drops any fraction.",
    ast.Mod: "`%` gives the remainder of a division.",
    ast.BitXor: "In Python, `^` is not a power.",
    ast.Is: "`is` asks whether two things are one object, and not whether they are equal.",
    ast.UAdd: "`=+` is not `+=`: it only stores a positive number.",
}
_SIGNS: dict[type, str] = {
    ast.In: "in",
    ast.NotIn: "in",
    ast.Lt: "<",
    ast.LtE: "<",
    ast.Gt: "<",
    ast.GtE: "<",
}
_SIGNS |= {ast.Div: "/", ast.Mult: "*"}
_ONLY_THE_KEYS = "`{}` of a dictionary looks only at its keys."
_SORTERS = {"sort", "sorted"}
_NEARLY_ONE = 0.999_999
_BY_ALPHABET = "Texts are compared in the order of the alphabet, and not by length or by value."


class Weight(Enum):
    """When a meaning is worth telling, wherever in a failing run it has made a difference."""

    TRAP = auto()  # Always.
    SUSPECT = auto()  # If the reference does without that function.
    FAINT = auto()  # The same, but only in the place of a mere trace.
    ASIDE = auto()  # Never, unless a verdict shows that line anyway.


class Meaning(NamedTuple):
    """What some functions or signs do. `matters` is given any object before the dot, then the rest.

    It may raise for values that the meaning is not about.
    """

    names: str
    words: str
    matters: Callable[..., object]
    weight: Weight = Weight.TRAP
    question: str = "Is that what the task needs here?"


def _are(kind: type, *values: Any) -> bool:
    return {*map(type, values)} == {kind}


def _rivals(*values: Any) -> list[Any]:
    """Return what `max` or `min` chooses among, if there is a choice."""
    rivals = values[0] if len(values) == 1 and type(values[0]) in (list, tuple) else values
    return [*rivals] if len(rivals) > 1 else []


def _are_words(*values: Any) -> bool:
    return _are(str, *values) and max(map(len, values)) > 1


def _has_repeats(items: Any) -> bool:
    return len({*map(repr, items)}) < len(items)


def _overlaps(text: str, piece: str) -> bool:
    return len(re.findall(f"(?={re.escape(piece)})", text)) > text.count(piece)


def _is_inside_a_word(text: str, word: str) -> bool:
    bare = word.strip()
    inside = rf"\w(?=\w){re.escape(word)}|{re.escape(word)}(?<=\w)\w"
    return len(bare) > 1 and bare.isalpha() and bool(re.search(inside, text))


def _has_only_some(text: str, signs: str, *_: str) -> bool:
    is_a_set_of_signs = not any(sign.isalnum() or sign.isspace() for sign in signs)
    return is_a_set_of_signs and signs not in text and not {*signs}.isdisjoint(text)


def _leaves_some_out(one: Any, other: Any) -> bool:
    """A list beside its own tail is meant to give the pairs of neighbours."""
    return length_hint(one) != length_hint(other) and [*one][1:] != [*other]


def _strips_several(text: str, signs: str) -> bool:
    return len(text) - len(text.strip(signs)) > 1 and bool(signs.strip())


_MEANINGS = [
    Meaning(
        "append",
        "`append` adds one item at the end, even if that item is a list.",
        lambda items, item: _are(list, items, item),
        Weight.ASIDE,
    ),
    Meaning(
        "extend",
        "`extend` adds each part of what it is given, such as each letter.",
        lambda items, parts: _are(list, items),
        Weight.ASIDE,
    ),
    Meaning("pop", "`pop()` takes the last item.", lambda items: _are(list, items), Weight.ASIDE),
    Meaning(
        "pop",
        "`pop` takes a position, and not an item.",
        lambda items, at: _are(list, items) and at in items,
        Weight.ASIDE,
    ),
    Meaning(
        "index find remove",
        "What it looks for is there more than once, and `{}` finds only the first.",
        lambda whole, item: whole.count(item) > 1,
        Weight.SUSPECT,
        "What becomes of the later ones?",
    ),
    Meaning(
        "remove",
        "`remove` takes an item, not a position, and drops only its first copy.",
        lambda items, item: _are(list, items),
        Weight.ASIDE,
    ),
    Meaning(
        "rindex rfind",
        "`{}` looks from the far end, so of several places it finds the last.",
        lambda text, piece: text.count(piece) > 1,
        Weight.SUSPECT,
        "Which of them do you need?",
    ),
    Meaning(
        "isupper islower",
        "`{}` asks only about the letters, and takes no notice of any other character.",
        lambda text: not text.isalpha() and text.lower() != text.upper(),
        Weight.FAINT,
    ),
    Meaning(
        "count",
        "`count` counts equal items in the whole list.",
        lambda items, item: _are(list, items) and items.count(item) > 1,
        Weight.ASIDE,
    ),
    Meaning("count", "`count` skips a copy that overlaps the one before it.", _overlaps),
    Meaning(
        "count find",
        "`{}` also finds that text where it is only a part of a longer word.",
        _is_inside_a_word,
        Weight.FAINT,
    ),
    Meaning(
        "replace split",
        "`{}` looks for all those characters together, as one piece, and not for each of them.",
        _has_only_some,
    ),
    Meaning(
        "and",
        "`and` does not find what two collections share. It just gives one of the two.",
        lambda one, other: _are(set, one, other) or _are(list, one, other),
    ),
    Meaning(
        "split",
        "`split` with a value cuts at each one, so it can leave empty pieces.",
        lambda text, gap: not all(text.split(gap)),
        Weight.ASIDE,
    ),
    Meaning(
        "replace",
        "`replace` also changes that text where it is only a part of a longer word.",
        lambda text, old, new: _is_inside_a_word(text, old),
    ),
    Meaning(
        "replace",
        "`replace` changes every place where that text stands, and here there are several.",
        lambda text, old, new: text.count(old) > 1 and new,
    ),
    Meaning(
        "replace",
        "`replace` takes out every copy of that text, and not just one.",
        lambda text, old, new: text.count(old) > 1 and old.isalnum(),
        Weight.FAINT,
    ),
    Meaning(
        "strip",
        "`strip` takes characters off the two ends only.",
        lambda text, signs: {*signs} & {*text.strip(signs)},
    ),
    Meaning(
        "strip lstrip rstrip",
        "`{}` goes on taking characters off for as long as they are among those it is given.",
        _strips_several,
    ),
    Meaning(
        "title",
        "`title` starts each word with a capital, and makes all else small.",
        lambda text: text.title()[1:] != text[1:],
        Weight.ASIDE,
    ),
    Meaning(
        "capitalize",
        "`capitalize` gives the whole text just one capital, and makes all other letters small.",
        lambda text: not text.isalpha() or text[1:] != text[1:].lower(),
        Weight.ASIDE,
    ),
    Meaning(
        "update",
        "`update` replaces the value of a key that is already there.",
        lambda entries, others: entries.keys() & others.keys(),
    ),
    Meaning(
        "get",
        "`get` gives `None` for a key that is missing.",
        lambda entries, key: key not in entries.keys(),  # noqa: SIM118
        Weight.FAINT,
    ),
    Meaning(
        "round",
        "`round` goes to the nearest, so here it goes up.",
        lambda number, *places: round(number, *places) > number,
        Weight.SUSPECT,
        "Which way does the task want it to go?",
    ),
    Meaning(
        "set",
        "A set holds each value only once, so how often it was there is lost.",
        _has_repeats,
        Weight.FAINT,
    ),
    Meaning(
        "set",
        "A set keeps neither the order nor any repeats.",
        lambda items: items and not _are(dict, items),
        Weight.ASIDE,
    ),
    Meaning(
        "add",
        "A set holds each value only once, and it has this one already.",
        lambda members, item: _are(set, members) and item in members,
    ),
    Meaning(
        "dict",
        "A dictionary holds each key only once, so only the last of its values is kept.",
        lambda pairs: _are(list, pairs) and _has_repeats([key for key, _ in pairs]),
    ),
    Meaning(
        "list",
        "`list` of a text cuts it up into single characters.",
        lambda text: _are(str, text),
        Weight.ASIDE,
    ),
    Meaning(
        "len",
        "`len` of a dictionary counts its keys, whatever is stored under them.",
        lambda entries: any(type(item) in (int, list) and item != 1 for item in entries.values()),
        Weight.ASIDE,
    ),
    Meaning(
        "int",
        "A decimal can be a hair below a whole number, and `int` then cuts it down to the next.",
        lambda number: _are(float, number) and number % 1 > _NEARLY_ONE,
    ),
    Meaning(
        "int",
        "A number has no zeros in front, so `int` loses those that the text has there.",
        lambda text: re.match(r"0\d", text),
        Weight.FAINT,
    ),
    Meaning(
        "/",
        "`/` keeps the fraction, so it gives a decimal.",
        lambda top, bottom: top % bottom,
        Weight.FAINT,
    ),
    Meaning(
        "*",
        "`*` repeats the whole list, and not each item where it stands.",
        lambda items, times: _are(list, items) and len(items) > 1 and times > 1,
        Weight.ASIDE,
    ),
    Meaning(
        "sort sorted",
        "Tuples are put in order by their first items.",
        lambda items: _are(tuple, *_rivals(items)),
        Weight.FAINT,
    ),
    Meaning(
        "zip",
        "`zip` stops with the shorter of the two.",
        _leaves_some_out,
    ),
    Meaning(
        "max min sum",
        _ONLY_THE_KEYS,
        lambda entries: _are(dict, entries) and _are(str, *entries),
    ),
    Meaning("max min sum", _ONLY_THE_KEYS, lambda entries: _are(dict, entries), Weight.ASIDE),
    Meaning(
        "max min",
        "`{}` of a list of lists picks one whole inner list, by its first items.",
        lambda *values: _are(list, *_rivals(*values)),
    ),
    Meaning("max min", _BY_ALPHABET, lambda *values: _are_words(*_rivals(*values))),
    Meaning("<", _BY_ALPHABET, _are_words),
    Meaning(
        "in",
        "`in` asks whether that whole list is one single item of the other.",
        lambda items, others: _are(list, items, others) and list not in map(type, others),
    ),
    Meaning(
        "in",
        "`in` tells only whether an item is there, and here it is there more than once.",
        lambda item, items: _are(list, items) and items.count(item) > 1,
        Weight.ASIDE,
    ),
    Meaning(
        "in",
        "`in` also finds that text where it is only a part of a longer word.",
        lambda piece, text: _is_inside_a_word(text, piece),
        Weight.ASIDE,
    ),
]


def meaning_in(node: ast.AST, step: Step, looks_inside: bool = True) -> str:
    """Return a sentence on the outermost such thing in some code, or "" if it has none."""
    for inner in ast.walk(node) if looks_inside else [node]:
        sign = getattr(inner, "op", None) or next(iter(getattr(inner, "ops", ())), None)
        matters = inner is node and not _is_harmless(inner, step)
        meaning = None if type(sign) in (*_OPERATORS, ast.And) else _meaning(inner, step.value)
        if words := meaning.words if meaning else _OPERATORS.get(type(sign), "") * matters:
            return words
    return ""


def meaning_of(value: Value) -> Meaning | None:
    """Return what a call or an operator has done that may be unexpected, under that one name."""
    return _meaning(value.node, value.part)


def tools_in(tree: ast.AST) -> set[str]:
    """Return the functions and the operators that some code uses, as they stand in a `Meaning`."""
    nodes = [*ast.walk(tree)]
    called = (ast.unparse(node.func) for node in nodes if isinstance(node, ast.Call))
    signs = (_SIGNS.get(type(node), "") for node in nodes if isinstance(node, ast.operator))
    tools = {*signs, *(name.rpartition(".")[2] for name in called)}
    return tools | _SORTERS if tools & _SORTERS else tools


def _meaning(node: ast.AST, value_of: Callable[[ast.AST], Value | None]) -> Meaning | None:
    match node:
        case ast.Call(ast.Attribute(owner, name), given, keywords=[]):
            parts = [owner, *given]
        case ast.Call(ast.Name(name), parts, keywords=[]):
            pass
        case ast.Compare(left, [sign], [right]) | ast.BinOp(left, sign, right):
            name, parts = _SIGNS.get(type(sign), ""), [left, right]
        case ast.BoolOp(ast.And(), [_, _] as parts):
            name = "and"
        case _:
            return None
    meanings = [meaning for meaning in _MEANINGS if name in meaning.names.split()]
    values = [value.shot.plain for value in map(value_of, parts if meanings else ()) if value]
    for meaning in meanings if len(values) == len(parts) else ():
        with suppress(TypeError, AttributeError, ValueError, ArithmeticError):
            if meaning.matters(*values):
                return meaning._replace(names=name, words=meaning.words.format(name))
    return None


def _is_harmless(node: ast.AST, step: Step) -> bool:
    match node:
        case ast.BinOp(op=ast.Mod(), left=ast.Constant(value=str())):
            return True
        case ast.Compare(ops=[ast.Is()], comparators=[right]):
            value = step.value(right)
            return bool(value and isinstance(value.shot.thing, type | bool | None))
        case ast.BinOp(op=ast.FloorDiv(), left=left, right=right) if not step.test:
            top, bottom = (value and value.shot.thing for value in map(step.value, (left, right)))
            return type(top) is int and type(bottom) is int and bool(bottom) and not top % bottom
    return False
