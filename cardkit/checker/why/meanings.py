"""What the operators and library calls do that beginners most often take for something else."""

import ast
from operator import length_hint

from cardkit.checker.search.record import Step

_OPERATORS: dict[type, str] = {
    ast.Div: "`/` always gives a decimal.",
    ast.FloorDiv: "`//` divides, and drops any fraction.",
    ast.Mod: "`%` gives the remainder of a division.",
    ast.BitXor: "In Python, `^` is not a power.",
    ast.Is: "`is` asks whether two things are one object, and not whether they are equal.",
    ast.UAdd: "`=+` is not `+=`: it only stores a positive number.",
}
_BY_ALPHABET = "Texts are compared in the order of the alphabet, and not by their length."
# By the name, the number of values given, and the type of the object before the dot.
_CALLS: dict[tuple[str, int, type | None], str] = {
    ("append", 1, list): "`append` adds one item at the end, even if that item is a list.",
    ("extend", 1, list): "`extend` adds each part of what it is given, such as each letter.",
    ("pop", 0, list): "`pop()` takes the last item.",
    ("pop", 1, list): "`pop` takes a position, and not an item.",
    ("remove", 1, list): "`remove` takes an item, not a position, and drops only its first copy.",
    ("index", 1, list): "`index` finds only the first place that holds such an item.",
    ("index", 1, str): "`index` finds only the first place where that text stands.",
    ("find", 1, str): "`find` gives only the first place where that text stands, or -1.",
    ("count", 1, str): "`count` counts that exact piece of text, wherever in the text it stands.",
    ("count", 1, list): "`count` counts equal items in the whole list.",
    ("split", 1, str): "`split` with a value cuts at each one, so it can leave empty pieces.",
    ("replace", 2, str): "`replace` changes every place where that text stands.",
    ("strip", 1, str): "`strip` takes characters off the two ends only.",
    ("update", 1, dict): "`update` replaces the value of a key that is already there.",
    ("round", 1, None): "`round` goes to the nearest whole number, which may be up.",
    ("title", 0, str): "`title` starts each word with a capital, and makes all else small.",
    ("set", 1, None): "A set keeps neither the order nor any repeats.",
}


def meaning_in(node: ast.AST, step: Step, looks_inside: bool = True) -> str:
    """Return a sentence on the outermost such thing in some code, or "" if it has none."""
    for inner in ast.walk(node) if looks_inside else [node]:
        sign = getattr(inner, "op", None) or next(iter(getattr(inner, "ops", ())), None)
        matters = inner is node and not _is_harmless(inner, step)
        of_the_sign = _OPERATORS.get(type(sign), "") if matters else ""
        if words := _of_the_values(inner, step) or _of_a_call(inner, step) or of_the_sign:
            return words
    return ""


def _of_the_values(node: ast.AST, step: Step) -> str:
    """Return what some code means for the kinds of value that it has been given."""

    def thing(part: ast.AST) -> object:
        return (value := step.value(part)) and value.shot.thing

    match node:
        case ast.Call(func=ast.Name(id="max" | "min" | "sum" as name), args=[items], keywords=[]):
            return _of_an_extreme(name, thing(items))
        case ast.Call(func=ast.Name(id="len"), args=[entries]) if type(thing(entries)) is dict:
            return "`len` of a dictionary counts its keys, whatever is stored under them."
        case ast.Call(func=ast.Name(id="list"), args=[text]) if type(thing(text)) is str:
            return "`list` of a text cuts it up into single characters."
        case ast.Call(func=ast.Name(id="max" | "min" as name), args=[one, other], keywords=[]):
            return _of_an_extreme(name, [thing(one), thing(other)])
        case ast.Call(func=ast.Name(id="zip"), args=[ast.Name() as one, ast.Name() as other]):
            sizes = {length_hint(thing(one)), length_hint(thing(other))}
            return "`zip` stops with the shorter of the two." * (len(sizes) > 1)
        case ast.Call(func=ast.Attribute(text, "capitalize")) if type(whole := thing(text)) is str:
            is_more = " " in whole or whole[1:] != whole[1:].lower()
            return "`capitalize` makes the first letter a capital, and all others small." * is_more
        case ast.Call(func=ast.Attribute(attr="get"), args=[_]) if step.value(node):
            return "`get` gives `None` for a key that is missing." * (thing(node) is None)
        case ast.Compare(left, [ast.Lt() | ast.Gt() | ast.LtE() | ast.GtE()], [right]):
            texts = [side for side in map(thing, (left, right)) if type(side) is str]
            return _BY_ALPHABET * (len(texts) == 2 and max(map(len, texts)) > 1)
    return ""


def _of_an_extreme(name: str, items: object) -> str:
    if isinstance(items, dict):
        return f"`{name}` of a dictionary looks only at its keys."
    kinds = {*map(type, items)} if isinstance(items, list | tuple) else set()
    if kinds == {list}:
        return f"`{name}` of a list of lists picks one whole inner list, by its first items."
    return _BY_ALPHABET * (kinds == {str})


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


def _of_a_call(node: ast.AST, step: Step) -> str:
    match node:
        case ast.Call(func=ast.Attribute(value=owner, attr=name), args=given):
            value = step.value(owner)
            added = step.value(given[0]) if given else None
            if name == "append" and not (added and isinstance(added.shot.thing, list)):
                return ""
            pieces = step.value(node) if name == "split" else None
            if pieces and type(pieces.shot.plain) is list and all(pieces.shot.plain):
                return ""
            if name == "pop" and given and not isinstance(given[0], ast.Name | ast.Subscript):
                return ""  # That is meant for a position.
            return _CALLS.get((name, len(given), type(value.shot.thing) if value else None), "")
        case ast.Call(func=ast.Name(id=name), args=given):
            return _CALLS.get((name, len(given), None), "")
    return ""
