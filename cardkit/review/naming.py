"""What helps a reader to see the meaning: names, numbers without one, and docstrings."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterator

from cardkit.common.syntax import Definition, Function, called, is_test, span
from cardkit.common.wording import on_lines, quoted_names
from cardkit.review.code import Code, Scope
from cardkit.review.kinds import Finding, Kind

# The built-in names that a beginner is likely to want. Nobody misses `id` or `next`.
_BUILTINS = {"list", "dict", "set", "tuple", "str", "int", "float", "bool", "type", "len", "range"}
_BUILTINS |= {"sum", "min", "max", "round", "sorted", "reversed", "input", "print", "all", "any"}
_EMPTY_WORDS = re.compile(
    r"foo|baz|blah|asdf|stuff|thing|thingy|flag|var|func|do_?stuff|do_?it|my_?func(tion)?"
    r"|(te?mp|var|lst|list|arr|str|func|thing|data)_?\d+|(?P<letter>[a-z])(?P=letter)+|[a-z]\d+",
    re.IGNORECASE,
)
_COUNTERS, _NUMBERS = set("ijk"), set("ijkmnxy")
_COLLECTIONS = (ast.List, ast.ListComp, ast.Dict, ast.DictComp, ast.Set, ast.Tuple)
# A variable that lives for only so many lines can be read at a glance, whatever its name.
_GLANCE = 5

# Numbers that say what they are: in percentages, and to anyone who plays cards.
_PLAIN_ANYWHERE = {0, 1, 2, 100}
_LARGEST_CARD_VALUE, _LARGEST_CARD_NUMBER = 11, 52
_LARGEST_PLAIN_INDEX = 4


# ------------------------------------------------------------ names


def poor_names(code: Code) -> Iterator[Finding]:
    """Names of one letter or of empty words, those that live longest first."""
    found = []
    for scope in code.scopes:
        for name, node in _own_names(scope, code):
            if words := _objection(name, node, scope, code):
                found.append((len(scope.mentions.get(name, ())), name, node, words))
    for _, name, node, words in sorted(found, key=lambda entry: -entry[0]):
        yield Kind.POOR_NAME.at(node, words, name)


def _own_names(scope: Scope, code: Code) -> Iterator[tuple[str, ast.AST]]:
    """Yield each name that the student chose in a scope, where it first appears."""
    if not code.is_given(scope.node):
        yield from scope.parameters.items()
    for node in scope.nodes:
        if isinstance(node, Definition) and not code.is_given(node):
            yield node.name, node
    for name, mentions in scope.assignments.items():
        if name not in scope.parameters and name not in scope.declared:
            yield name, mentions[0]


def _objection(name: str, node: ast.AST, scope: Scope, code: Code) -> str:
    is_letter = len(name) == 1 and name.isascii() and name != "_"
    is_temporary = name in ("temp", "tmp") and len(scope.mentions.get(name, ())) > 2
    if not (is_letter or is_temporary or _EMPTY_WORDS.fullmatch(name)):
        return ""
    if isinstance(node, Definition):
        return f"`{name}` does not say what its job is."
    if isinstance(node, ast.arg):
        is_tiny = code.statement_count[scope.node] <= 4
        return "" if is_tiny or name in _NUMBERS else f"`{name}` does not say what to pass in."
    statement = code.statement_of(node)
    if isinstance(statement, ast.For):
        return _objection_in_loop(name, node, statement, scope, code)
    return "" if _is_excused(name, statement, scope) else f"`{name}` does not say what it holds."


def _is_excused(name: str, statement: ast.stmt, scope: Scope) -> bool:
    """Whether a short name is the usual one: for a number, a file, a type or a moment's use."""
    value = getattr(statement, "value", None)
    if scope.in_test or isinstance(statement, ast.With) or called(value) == "TypeVar":
        return True
    if re.fullmatch(r"[xy]\d?", name):
        return name.translate(str.maketrans("xy", "yx")) in scope.mentions  # They are coordinates.
    if isinstance(value, _COLLECTIONS) or called(value) in ("list", "input"):
        return False
    lines = [mention.lineno for mention in scope.mentions[name]]
    if name in ("temp", "tmp"):
        return len(lines) <= 2 * len(scope.assignments[name])  # It only serves swaps.
    return name.lower() in _NUMBERS or lines[-1] - lines[0] < 3


def _objection_in_loop(name: str, node: ast.AST, loop: ast.For, scope: Scope, code: Code) -> str:
    is_first = node is getattr(loop.target, "elts", [None])[0]
    counts = called(loop.iter) == "range" or (called(loop.iter) == "enumerate" and is_first)
    uses = scope.mentions_in(name, span(loop))
    if counts or len(uses) == 1:
        is_usual = name in _NUMBERS or len(uses) == 1 or len(span(loop)) <= 2 * _GLANCE
        return "" if is_usual else f"`{name}` does not say what it counts."
    return _objection_to_item(name, uses, loop, code)


def _objection_to_item(name: str, uses: list[ast.Name], loop: ast.For, code: Code) -> str:
    match loop.iter:
        case ast.Call(func=ast.Name(id="enumerate"), args=[items, *_]):
            beside_an_index = True
        case items:
            beside_an_index = False
    if not isinstance(items, ast.Name | ast.Attribute | ast.Subscript):
        return ""
    is_used_as_index = any(getattr(code.parent[use], "slice", None) is use for use in uses)
    if name in _COUNTERS and (beside_an_index or len(span(loop)) > _GLANCE):
        words = f"`{name}` looks like an index, but it holds an item of {code.quote(items)}."
        return "" if is_used_as_index else words
    is_brief = len(span(loop)) <= 2 * _GLANCE
    return "" if is_brief else f"`{name}` does not say what an item of {code.quote(items)} is."


def hidden_builtins(code: Code) -> Iterator[Finding]:
    """A variable or function with the name of one of Python's. A class's members hide nothing."""
    for scope in code.scopes:
        if not isinstance(scope.node, ast.ClassDef):
            for name, node in _own_names(scope, code):
                if name in _BUILTINS:
                    words = f"`{name}` is the name of one of Python's own functions."
                    yield Kind.HIDES_BUILTIN.at(node, words, name)


def numbered_variables(code: Code) -> Iterator[Finding]:
    """Three or more variables whose names differ only in a number."""
    for scope in code.scopes:
        families = defaultdict(list)
        for name in scope.assignments:
            if match := re.fullmatch(r"(\D+)\d+", name):
                families[match[1]].append(name)
        for family in families.values():
            if len(family) >= 3 and not scope.in_test:
                lines = [scope.assignments[name][0].lineno for name in family]
                words = f"{quoted_names(family)} differ only in their numbers."
                yield Kind.NUMBERED_VARIABLES.at(min(lines), words, family[0], lines)


def definition_styles(code: Code) -> Iterator[Finding]:
    """A class that looks like a function, or the reverse."""
    for scope in code.scopes:
        match scope.node:
            case ast.ClassDef(name=name) if name[0].islower():
                words = f"The name of the class `{name}` should start with a capital."
            case ast.FunctionDef(name=name) if re.match(r"[A-Z][a-z]", name):
                words = f"The function `{name}` would be `{_snake_case(name)}`."
            case _:
                continue
        if not code.is_given(scope.node):
            yield Kind.NAME_STYLE.at(scope.node, words, name)


def mixed_styles(code: Code) -> Iterator[Finding]:
    """Variables in two styles at once. Either style alone is left in peace."""
    scopes = [scope for scope in code.scopes if not isinstance(scope.node, ast.ClassDef)]
    own = [pair for scope in scopes for pair in _own_names(scope, code)]
    variables = [(name, node) for name, node in own if not isinstance(node, Definition)]
    snake = next((name for name, _ in variables if re.fullmatch(r"[a-z]+(_[a-z]+)+", name)), "")
    for name, node in variables:
        if snake and re.fullmatch(r"[a-z]+([A-Z][a-z]+)+", name):
            words = f"To match `{snake}`, `{name}` would be `{_snake_case(name)}`."
            yield Kind.NAME_STYLE.at(node, words, name)


def _snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).lower()


# ------------------------------------------------------------ numbers


def magic_numbers(code: Code) -> Iterator[Finding]:
    """A number that nothing explains, if it is written often or is not plain to a card player."""
    uses, constants = _unexplained_numbers(code), _constants(code)
    for value, nodes in sorted(uses.items(), key=lambda pair: -len(pair[1])):
        number, lines = code.text_of(nodes[0]), {node.lineno for node in nodes}
        if value > _LARGEST_CARD_VALUE and value in constants:
            words = f"`{number}` is written out here. Is it your `{constants[value]}`?"
        elif _is_often(value, nodes, code):
            words = f"`{number}` is written on {on_lines(lines)}."
        elif obscure := [node for node in nodes if _is_obscure(value, node, code)]:
            nodes = obscure
            words = f"Nothing says why it is `{number}` in {_in_context(nodes[0], code)}."
        else:
            continue
        yield Kind.MAGIC_NUMBER.at(nodes[0], words, number, lines)


def _unexplained_numbers(code: Code) -> dict[float, list[ast.Constant]]:
    """Return the uses of each number that no comment, docstring or name accounts for."""
    uses = defaultdict(list)
    told = {scope: _numbers_in_docstring(scope) for scope in code.scopes}
    for node in code.all(ast.Constant):
        if isinstance(node.value, int | float) and node.value not in _PLAIN_ANYWHERE:
            is_told = (
                code.text_of(node) in told[code.scope_of[node]] or node.lineno in code.comments
            )
            if not is_told and _needs_a_name(node, code):
                uses[node.value].append(node)
    return uses


def _numbers_in_docstring(scope: Scope) -> set[str]:
    text = ast.get_docstring(scope.node) if isinstance(scope.node, Function) else ""
    return set(re.findall(r"\d+(?:\.\d+)?", text or ""))


def _constants(code: Code) -> dict[object, str]:
    constants: dict[object, str] = {}
    for statement in code.tree.body:
        match statement:
            case ast.Assign(targets=[ast.Name(id=name)], value=ast.Constant(value=value)):
                constants |= {value: name} if name.isupper() else {}
    return constants


def _needs_a_name(node: ast.Constant, code: Code) -> bool:
    """Whether a number takes part in the logic. One in a table, or set to a name, has its name."""
    statement, parent = code.statement_of(node), code.parent[node]
    if code.scope_of[node].in_test or isinstance(statement, ast.Assert | Definition):
        return False
    if isinstance(statement, ast.Assign) and code.text_of(statement.targets[0]).isupper():
        return False
    assert isinstance(node.value, int | float)
    match parent:
        case ast.BinOp(left=left, right=right):  # Such as "-" * 40, which only draws a line.
            return not any(isinstance(getattr(side, "value", 0), str) for side in (left, right))
        case ast.Compare(ops=[ast.Eq() | ast.NotEq()]) | ast.Subscript():
            is_the_whole_value = getattr(statement, "value", None) is parent
            is_named = is_the_whole_value and isinstance(statement, ast.Assign)
            return node.value > _LARGEST_PLAIN_INDEX and not is_named
        case ast.Call():
            return called(parent) in ("range", "randint", "randrange")
    return isinstance(parent, ast.Compare | ast.AugAssign | ast.Slice)


def _is_often(value: float, nodes: list[ast.Constant], code: Code) -> bool:
    """A small number has many meanings, so it takes more uses to suggest that they share one."""
    lines, scopes = {node.lineno for node in nodes}, {code.scope_of[node] for node in nodes}
    if value <= _LARGEST_CARD_VALUE:
        return len(lines) >= 5
    return len(lines) >= 3 or len(scopes) >= 2


def _is_obscure(value: float, node: ast.Constant, code: Code) -> bool:
    """Whether a number is a puzzle even once: an odd amount, or one place picked out of many."""
    if isinstance(subscript := code.parent[node], ast.Subscript):
        is_in_a_table = isinstance(code.parent[subscript], _COLLECTIONS)
        return isinstance(subscript.ctx, ast.Load) and not is_in_a_table
    is_end_of_range = value - 1 in (_LARGEST_CARD_NUMBER, *_PLAIN_ANYWHERE)
    return (value > _LARGEST_CARD_NUMBER and not is_end_of_range) or value % 1 not in (0, 0.5)


def _in_context(node: ast.Constant, code: Code) -> str:
    parent = code.parent[node]
    return code.quote(parent if isinstance(parent, ast.expr | ast.stmt) else node)


# ------------------------------------------------------------ docstrings


def missing_docstrings(code: Code) -> Iterator[Finding]:
    """A definition or a program of some size that neither a docstring nor a comment describes."""
    for node in code.nodes:
        if isinstance(node, Definition) and _needs_a_docstring(node, code):
            above = min(part.lineno for part in (node, *node.decorator_list)) - 1
            has_comment = any(line in code.comments for line in range(above, node.body[0].lineno))
            if not (ast.get_docstring(node) or has_comment):
                yield Kind.NO_DOCSTRING.at(node, f"`{node.name}` has no docstring.", node.name)
    if code.whole and code.statement_count[code.tree] > 20 and not ast.get_docstring(code.tree):
        first = code.tree.body[0].lineno
        if not any(line < first for line in code.comments):
            yield Kind.NO_DOCSTRING.at(first, "The program has no docstring.")


def _needs_a_docstring(node: Definition, code: Code) -> bool:
    owner = code.scope_of[node]
    # An inner function is told of by its owner, and a subclass's method perhaps by its base.
    is_covered = isinstance(owner.node, Function) or bool(getattr(owner.node, "bases", None))
    is_plain = owner.in_test or is_test(node) or node.name == "main" or node.name[0] == "_"
    return code.statement_count[node] > 2 and not (is_covered or is_plain or code.is_given(node))


DETECTORS = (
    poor_names,
    hidden_builtins,
    numbered_variables,
    definition_styles,
    mixed_styles,
    magic_numbers,
    missing_docstrings,
)
