"""Explain a failure by a twin: a call that differs from it in one respect, and comes out right.

If the twin needs the same result, the answer stumbles over that difference. If it needs another,
and the answer gives both the same, then some line has thrown the difference away.
"""

import ast
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import product
from operator import length_hint
from random import Random
from typing import Any, NamedTuple

from cardkit.checker.search.ingredients import reference_definition
from cardkit.checker.search.laboratory import Laboratory
from cardkit.checker.search.record import Loop, Record, Value
from cardkit.checker.search.shrinking import tried
from cardkit.checker.trial import Trial
from cardkit.checker.why import flow, pictures
from cardkit.checker.why import phrases as say
from cardkit.checker.why.account import Account
from cardkit.runner.values import flatten, same

_SHUFFLES, _FAILURES_TRIED, _FAILURES_ALIKE = 6, 4, 8
_LEAST_MISSED = 4


class _Respect(NamedTuple):
    """A way in which two values of one `kind` can differ. `variants` makes such twins of one."""

    name: str
    kind: type
    variants: Callable[[Any], list[Any]]
    # The functions that lose it, and the further ones with which an answer allows for it.
    losers: str = ""
    handlers: str = ""
    # Whether it is a well-known thing to forget. Others make a twin pass by chance too often.
    is_a_pitfall: bool = False


def _reordered(items: list[Any] | str) -> list[Any]:
    """Return a list or a text in some other orders. The rows of a grid keep their lengths."""
    if isinstance(items, str):
        return [*map("".join, _reordered([*items]))]

    def refilled(model: Any, leaves: Iterator[Any]) -> Any:
        return [refilled(part, leaves) for part in model] if type(model) is list else next(leaves)

    leaves, rng = flatten(items), Random(0)
    rising = sorted(leaves) if {*map(type, leaves)} in ({int}, {str}) else leaves
    orders = [rising, rising[::-1], *(rng.sample(leaves, len(leaves)) for _ in range(_SHUFFLES))]
    return [refilled(items, iter(order)) for order in orders]


def _without_repeats(items: list[Any]) -> list[Any]:
    return [[*{repr(item): item for item in items}.values()]]


def _without_signs(items: list[Any]) -> list[Any]:
    return [[abs(item) if type(item) is int else item for item in items]]


_RESPECTS = [
    _Respect(
        "the capitals",
        str,
        lambda text: [text.lower(), text.upper()],
        losers="lower upper casefold",
        handlers="isupper islower",
        is_a_pitfall=True,
    ),
    _Respect(
        "the extra spaces",
        str,
        lambda text: [" ".join(text.split())],
        losers="strip",
        is_a_pitfall=True,
    ),
    _Respect(
        "the punctuation",
        str,
        lambda text: [re.sub(r"[^\w\s]", "", text)],
        handlers="isalpha isalnum",
        is_a_pitfall=True,
    ),
    _Respect(
        "the spaces",
        str,
        lambda text: [text.replace(" ", "")],
        handlers="replace split isalpha isalnum",
        is_a_pitfall=True,
    ),
    _Respect("the order of the items", list, _reordered, losers="sort sorted set"),
    _Respect("the repeats", list, _without_repeats, losers="set"),
    _Respect("the minus signs", list, _without_signs, losers="abs"),
    _Respect("the zeros", list, lambda items: [[item for item in items if repr(item) != "0"]]),
    _Respect("the order of the keys", dict, lambda entries: [dict(reversed(entries.items()))]),
]


def needless_trouble(lab: Laboratory, record: Record) -> str:
    """Name a call that is right, and that lacks only something which should make no difference."""
    used = flow.names_read(record.calls[-1].source.tree)
    needed = flow.names_read(reference_definition(record.trial.exercise) or ast.Pass())
    for respect in _RESPECTS:
        tools = f"{respect.losers} {respect.handlers}".split()
        if not used.isdisjoint(tools) or respect.variants is _reordered:
            continue  # Nearly any slip depends on the order.
        if respect.is_a_pitfall and needed.isdisjoint([*tools, "split"]):
            continue  # The task may well count it as a difference.
        twin = _twin_with_the_same_result(lab, record.trial, respect)
        if twin and str(twin) == str(record.trial):  # A linked list is shown only by its name.
            continue
        if twin and (respect.is_a_pitfall or _troubles_every_failure(lab, respect)):
            return f"Your code does not allow for {respect.name}: {twin} comes out right."
    return ""


def _troubles_every_failure(lab: Laboratory, respect: _Respect) -> bool:
    failures = lab.attempt.failures[:_FAILURES_TRIED]
    return all(_twin_with_the_same_result(lab, trial, respect) for trial in failures)


def _twin_with_the_same_result(lab: Laboratory, trial: Trial, respect: _Respect) -> Trial | None:
    twins = _passing(lab, trial, _variants(trial, respect))
    return next((twin for twin in twins if same(twin.value, trial.expected)), None)


def _variants(trial: Trial, respect: _Respect) -> Iterator[list[Any]]:
    """Yield a trial's arguments with one of them changed, and then with all of that kind."""
    arguments = [*trial.stage.arguments]
    places = [index for index, value in enumerate(arguments) if type(value) is respect.kind]
    for chosen in [[index] for index in places] + [places] * (len(places) > 1):
        for values in zip(*(respect.variants(arguments[index]) for index in chosen), strict=True):
            changed = dict(zip(chosen, values, strict=True))
            yield [changed.get(index, value) for index, value in enumerate(arguments)]


def _passing(lab: Laboratory, trial: Trial, calls: Iterator[list[Any]]) -> Iterator[Trial]:
    """Yield the answer's trial of each call that is new, that the task allows, and that passes."""
    seen = {repr([*trial.stage.arguments])}
    for arguments in calls:
        case = repr(arguments) not in seen and lab.variations.case_like(trial, arguments)
        seen.add(repr(arguments))
        if case and lab.variations.right_trial(case) and (run := lab.run(case)).passed:
            yield run.trial


def blindness(lab: Laboratory, record: Record) -> str:
    """Say so if the order within an argument changes the right result, and never the answer's."""
    trial = record.trial
    if trial.exercise.method or trial.exercise.has_several_answers or trial.value in trial.given:
        return ""
    if all(same(other.value, trial.value) for other in lab.attempt.trials):
        return ""  # Then nothing at all makes a difference to it.
    for index, name in enumerate([*record.calls[-1].arguments][: len(trial.given)]):
        if length_hint(trial.given[index]) < 2:
            continue
        pairs = [*_in_other_orders(lab, [trial, *lab.attempt.trials[-_FAILURES_ALIKE:]], index)]
        missed = sum(not same(twin.expected, model.expected) for model, twin in pairs)
        is_blind = all(twin.ends_like(model) for model, twin in pairs)
        if missed >= _LEAST_MISSED and is_blind:
            unit = "characters" if type(trial.given[index]) is str else "items"
            words = f"Your result is the same wherever the {unit} stand in `{name}`."
            return f"{words} The right one depends on their places."
    return ""


def _in_other_orders(
    lab: Laboratory, trials: list[Trial], index: int
) -> Iterator[tuple[Trial, Trial]]:
    """Yield each trial with some in which one argument is in another order."""
    for trial in dict.fromkeys(trials):
        arguments = [*trial.stage.arguments]
        for order in _reordered(arguments[index]) if type(arguments[index]) in (list, str) else ():
            call = [*arguments[:index], order, *arguments[index + 1 :]]
            case = call != arguments and lab.variations.case_like(trial, call)
            if case and (trace := tried(lab, case)):
                yield trial, trace.trial
                if not trace.trial.ends_like(trial):
                    return


def lost_difference(lab: Laboratory, record: Record) -> Account | None:
    """Find the line that throws away something on which the right result depends."""
    if record.trial.exercise.has_several_answers or not record.trial.merely_differs:
        return None
    accounts = (*_lossy_calls(lab, record), *_early_exits(lab, record))
    return next(iter(accounts), None)


def _lossy_calls(lab: Laboratory, record: Record) -> Iterator[Account]:
    trial = record.trial
    for respect in _RESPECTS:
        if not (loss := _first_loss(record, respect)):
            continue
        twins = _passing(lab, trial, _variants(trial, respect))
        if twin := next((twin for twin in twins if same(twin.value, trial.value)), None):
            step = loss.step
            facts = [
                say.deed(step) if isinstance(step.node, ast.Expr) else _what_it_gives(loss),
                f"That throws away {respect.name}, which the task needs. So your code gives the",
                f"same result as for {twin}, where it is right.",
            ]
            question = "Which later step still needs things as they came in?"
            yield Account(step, facts, question, place=say.text_of(loss.node, step))
            return


def _what_it_gives(value: Value) -> str:
    return f"{say.quoted(value)} on {say.line_of(value.step)} gives `{value.shot}`."


def _first_loss(record: Record, respect: _Respect) -> Value | None:
    """Return the first call of a losing function that changes something. A test keeps nothing."""
    for value in record.values:
        match value.node:
            case (
                ast.Call(func=ast.Attribute(given, name))
                | ast.Call(func=ast.Name(name), args=[given, *_])
            ) if name in respect.losers.split() and not value.step.test:
                before = value.part(given)
                is_changed = before and before.shot.whole != value.shot.whole
                if value.step.changes if name == "sort" else is_changed:
                    return value
    return None


def _early_exits(lab: Laboratory, record: Record) -> Iterator[Account]:
    """A loop over an argument stops early, with a result that is right only for the part so far."""
    trial, call = record.trial, record.calls[-1]
    for loop in (loop for loop in call.loops if say.loop_around(loop.last) is loop):
        if (index := _argument_behind(loop)) is None or not (leaves := say.early_exit(loop.last)):
            continue
        arguments, seen = [*trial.stage.arguments], len(loop.turns)
        arguments[index], rest = arguments[index][:seen], arguments[index][seen:]
        twins = _passing(lab, trial, iter([arguments]))
        if any(same(twin.value, trial.value) for twin in twins):
            facts = [
                say.deed(loop.last),
                flow.why_it_ran(loop.last),
                leaves,
                f"Yet the rest, `{say.shown(rest)}`, changes the right result.",
            ]
            picture = pictures.run_around(loop.last)
            yield Account(loop.last, facts, "Is the result known by then?", picture)


def _argument_behind(loop: Loop) -> int | None:
    """Return the index of the list or text among a call's arguments that a `for` goes over."""
    items, call = loop.start.value(getattr(loop.node, "iter", None)), loop.start.call
    if not items or type(items.shot.thing) not in (list, str) or "self" in call.arguments:
        return None
    given = (shot.thing is items.shot.thing for shot in call.arguments.values())
    return next((index for index, is_it in enumerate(given) if is_it), None)


def turned_over(grid: Any) -> Any:
    """Return a grid with its rows as columns, and None for anything else."""
    is_a_grid = type(grid) is list and {*map(type, grid)} == {list}
    return [[*column] for column in zip(*grid, strict=False)] if is_a_grid else None


def _backwards(items: Any) -> Any:
    return items[::-1] if type(items) in (list, str) else None


def _as_it_is(result: Any) -> Any:
    return result


# How an argument may be misread, how the result then is, what is said of that, and the question.
_MISREADINGS = [
    (
        (_backwards, _as_it_is),
        "Your code works from the wrong end. Its result would be right if `{}` ran backwards.",
        "From which end does the task count?",
    ),
    (
        (_backwards, _backwards),
        "Your code does at the start of `{}` what the task wants at its end, and the reverse.",
        "From which end does the task count?",
    ),
    (
        (turned_over, _as_it_is),
        "Your code takes the rows of `{}` for its columns. With those swapped, it would be right.",
        "How do you go down a column?",
    ),
]


def wrong_way_round(lab: Laboratory, record: Record) -> Account | None:
    """In each call that fails, the result is the right one for an argument that is turned round."""
    call, failures = record.calls[-1], lab.attempt.failures[:_FAILURES_ALIKE]
    if not call.steps or len(failures) < _FAILURES_TRIED or record.trial.exercise.method:
        return None
    if record.trial.value is None or all(trial.value in trial.given for trial in failures):
        return None  # It may just have done nothing.
    for (turns, fact, question), (index, name) in product(_MISREADINGS, enumerate(call.arguments)):
        outcomes = [_is_right_for(lab, trial, index, turns) for trial in failures]
        if False not in outcomes and outcomes.count(True) >= _FAILURES_TRIED - 1:
            step = call.loops[0].start if call.loops else call.steps[-1]
            picture = pictures.turns(call.loops[0]) if call.loops else []
            return Account(step, [fact.format(name)], question, picture)
    return None


def _is_right_for(
    lab: Laboratory, trial: Trial, index: int, turns: Sequence[Callable[[Any], Any]]
) -> bool | None:
    """Return None if the task may not allow the argument that way round."""
    arguments = [*trial.stage.arguments]
    if not trial.merely_differs or index >= len(arguments):
        return False
    arguments[index] = turns[0](trial.given[index])
    case = arguments[index] is not None and lab.variations.case_like(trial, arguments)
    right = case and lab.variations.right_trial(case)
    return same(turns[1](right.value), trial.value) if right else None
