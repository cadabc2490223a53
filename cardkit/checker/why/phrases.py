"""Put the parts of a record into words, with the student's own names and values."""

import ast
from collections.abc import Iterable, Iterator, Sequence

from cardkit.checker.search.record import Loop, Step, Value, is_true
from cardkit.common.wording import listed
from cardkit.runner.values import describe

_MAX_QUOTE, _MAX_OPERANDS = 60, 4
_ATOMS = (ast.Name, ast.Attribute, ast.Subscript, ast.Call)
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp, ast.Lambda)


def text_of(node: ast.expr | ast.stmt, step: Step) -> str:
    """Return some code as the student has written it."""
    is_one_line = node.lineno == node.end_lineno or isinstance(node, ast.stmt)
    text = (is_one_line and step.call.source.quote(node)) or ast.unparse(node)
    return text if len(text) <= _MAX_QUOTE else f"{text[:_MAX_QUOTE]} …"


def quoted(value: Value) -> str:
    """Return a value's expression in backticks."""
    return f"`{text_of(value.node, value.step)}`"


def line_of(step: Step, node: ast.expr | ast.stmt | None = None) -> str:
    """Return words such as "line 4", for a step or for other code of its function."""
    return f"line {step.call.source.line((node or step.node).lineno).number}"


def capital(words: str) -> str:
    """Return words that can begin a sentence."""
    return words[:1].upper() + words[1:]


def shown(value: object) -> str:
    """Return a plain value as Python writes it, if need be cut short."""
    return describe(value, _MAX_QUOTE)


def some(shots: Iterable[object], most: int = 5) -> str:
    """List a few values, as in "`1`, `2` and `3`"."""
    texts = [f"`{shot}`" for shot in shots]
    return listed(texts, "and") if len(texts) <= most else f"{', '.join(texts[:most])} and so on"


def amount(change: int, ending: str = "") -> str:
    """Return words such as "add `2`". The `ending` is that of the verb."""
    if not change:
        return f"add{ending} nothing"
    return f"add{ending} `{change}`" if change > 0 else f"take{ending} away `{-change}`"


def loop_around(step: Step) -> Loop | None:
    """Return the innermost loop that has a step in one of its turns, or is ended by it."""
    holders = [loop for loop in step.call.loops if loop.turn_of(step) or loop.last is step]
    holders = [loop for loop in holders if loop.start is not step or step.test]
    return holders[-1] if holders else None


def when(step: Step) -> str:
    """Say at which moment a step ran, as in "in turn 2 of the loop, ", if that is not plain."""
    loop, call, moments = loop_around(step), step.call, []
    if call.caller or ("self" in call.arguments and len(call.arguments) > 1):
        moments.append(f"in the call `{call}`")
    if loop and len(loop.turns) > 1 and (turn := loop.turn_of(step)):
        is_alone = len({other.node for other in call.loops}) == 1
        which = "the loop" if is_alone else f"the loop on {line_of(loop.start)}"
        moments.append(f"in turn {turn} of {which}")
    return "".join(f"{moment}, " for moment in moments)


def operands(value: Value) -> list[Value]:
    """Return the named things that an expression is made of, each once."""
    found = {quoted(atom): atom for atom in _atoms(value.node, value) if atom is not value}
    return [atom for atom in found.values() if not callable(atom.shot.thing)][:_MAX_OPERANDS]


def _atoms(node: ast.AST, whole: Value) -> Iterator[Value]:
    for child in ast.iter_child_nodes(node) if not isinstance(node, _COMPREHENSIONS) else ():
        value = whole.part(child)
        if value and isinstance(child, _ATOMS):
            is_dull = type(value.shot.thing).__name__.endswith(("module", "generator"))
            if not is_dull and getattr(child, "id", "") != "self":
                yield value
        else:
            yield from _atoms(child, whole)


def holdings(values: Sequence[Value]) -> str:
    """Say what some expressions gave, as in "`x` is `3` and `before` is `1`"."""
    return listed([f"{quoted(value)} is `{value.shot}`" for value in values], "and")


def with_operands(value: Value) -> str:
    """Return a sentence on what an expression was made of, or "" if it has no named parts."""
    return f"There {holdings(parts)}." if (parts := operands(value)) else ""


def truth(value: Value) -> str:
    """Return "true" or "false"."""
    return "true" if is_true(value) else "false"


def decision(step: Step) -> str:
    """Say how the test of an `if` or a `while` came out, and why."""
    assert step.test
    parts = operands(step.test) if not isinstance(step.test.node, ast.Name) else [step.test]
    reason = f", since {holdings(parts)}" if parts else ""
    test = f"the test {quoted(step.test)} on {line_of(step)}"
    return capital(f"{when(step)}{test} is {truth(step.test)}{reason}.")


def consequence(step: Step) -> str:
    """Say what a test has led to."""
    assert step.test
    first = line_of(step, step.node.body[0])
    if isinstance(step.node, ast.While):
        return "So the loop goes on." if is_true(step.test) else "So the loop ends there."
    if step.node.body[0].lineno == step.node.lineno:
        return ""
    return f"So {first} runs." if is_true(step.test) else f"So {first} is skipped."


def effect(step: Step) -> str:
    """Say what a statement did, in words that follow "line 4"."""
    if isinstance(step.node, ast.Return):
        return f"returns `{step.call.result.shot if step.call.result else None}`"
    if isinstance(step.node, ast.Break | ast.Continue):
        return "ends the loop" if isinstance(step.node, ast.Break) else "ends the turn"
    named = {ast.unparse(node) for node in ast.walk(step.node) if isinstance(node, _ATOMS)}
    names = [name for name in step.changes if name in named] or step.changes
    if not names and (stored := step.value(getattr(step.node, "value", None))):
        is_stored = isinstance(step.node, ast.Assign)
        return f"sets `{ast.unparse(step.node.targets[0])}` to `{stored.shot}`" if is_stored else ""
    if not names:
        return ""
    name = names[0]
    if name not in step.before:
        return f"sets `{name}` to `{step.after[name]}`"
    return f"changes `{name}` from `{step.before[name]}` to `{step.after[name]}`"


def deed(step: Step) -> str:
    """Say in a sentence what a statement did, and when. That is empty if it did nothing."""
    done = effect(step)
    return done and capital(f"{when(step)}{line_of(step)} {done}.")


def is_named(value: Value) -> bool:
    """Whether a value needs saying, as one that is written out does not."""
    return quoted(value).replace("'", '"') != f"`{value.shot}`"


def text_and_value(value: Value) -> str:
    """Return words such as "`total`, which is `3`"."""
    is_shown = is_named(value) and not isinstance(value.shot.thing, Iterator)
    return f"{quoted(value)}, which is `{value.shot}`" if is_shown else quoted(value)


def early_exit(step: Step) -> str:
    """Say so if a step leaves a loop in the middle."""
    loop = loop_around(step)
    if not loop or not isinstance(step.node, ast.Return | ast.Break):
        return ""
    return f"That ends the loop in turn {loop.turn_of(step)}, so nothing later is looked at."


def loss(step: Step) -> str:
    """Say so if `=` has put a value in the place of another that the line does not read."""
    if not isinstance(step.node, ast.Assign) or not step.changes:
        return ""
    whole = step.node.targets[0]
    target = next(iter(getattr(whole, "elts", ())), whole)
    name = next((name for name in step.changes if ast.unparse(target).startswith(name)), "")
    old = step.before[name].plain if name in step.before else None
    if isinstance(target, ast.Subscript):
        key = step.value(target.slice)
        old = old.get(key.shot.plain) if key and isinstance(old, dict) else None
    new = ast.unparse(step.node.value)
    if not old or ast.unparse(target) in new or f"{name}.get(" in new:
        return ""
    return f"`=` replaces the `{shown(old)}` that was there, so that is lost."
