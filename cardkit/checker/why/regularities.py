"""What holds in every call: of the right result, or of how the student's differs from it?

Daikon (Ernst and others, 2001) finds such invariants in the same way: it tries a few on each run.
"""

import ast
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise, takewhile
from typing import Any, NamedTuple

from cardkit.checker.search.laboratory import Laboratory, Passes
from cardkit.checker.search.record import Record, Step, Value, is_true
from cardkit.checker.search.taps import Taps
from cardkit.checker.why import flow, pictures
from cardkit.checker.why import phrases as say
from cardkit.checker.why.account import Account
from cardkit.checker.why.twins import turned_over
from cardkit.runner.values import flatten, same

_ENOUGH_CASES, _ENOUGH_ITEMS, _FURTHER_CASES = 6, 3, 12


class _Rule(NamedTuple):
    """Something that may be true of an argument and a result. `words` follow "The right result"."""

    words: str
    holds: Callable[[Any, Any], bool]


def _is_an_item(given: Any, result: Any) -> bool:
    return type(given) in (list, dict) and any(same(item, result) for item in given)


def _has_only_items(given: Any, result: Any) -> bool:
    return type(result) is list and all(_is_an_item(given, item) for item in result)


def _has_rows(given: Any, result: Any) -> bool:
    return type(result) is list and all(type(row) is list for row in result)


def _is_in_order(given: Any, result: Any) -> bool:
    return type(result) is list and all(one <= other for one, other in pairwise(result))


_RULES = [
    _Rule("is always one of the {items} of `{name}`", _is_an_item),
    _Rule("is always a list of lists", _has_rows),
    _Rule("is always just as long as `{name}`", lambda given, result: len(given) == len(result)),
    _Rule("only ever holds {items} of `{name}`", _has_only_items),
    _Rule("is always in rising order", _is_in_order),
]


def broken_rule(lab: Laboratory, record: Record) -> str:
    """Name a rule that all the right results keep, and that this wrong one breaks."""
    trial = record.trial
    if trial.exercise.method or trial.exercise.has_several_answers or trial.value is None:
        return ""
    if type(trial.value) is not type(trial.expected):
        return ""
    for rule in _RULES:
        for index, name in enumerate([*record.calls[-1].arguments][: len(trial.given)]):
            given = trial.given[index]
            is_broken = _outcome(rule, given, trial.value) is False
            if is_broken and _outcome(rule, given, trial.expected) and _always(lab, rule, index):
                words = rule.words.format(
                    name=name, items="keys" if type(given) is dict else "items"
                )
                return f"The right result {words}, and yours is not like that."
    return ""


def _outcome(rule: _Rule, given: Any, result: Any) -> bool | None:
    """Return None if the rule makes no sense for these values."""
    with suppress(TypeError):
        return rule.holds(given, result)
    return None


def _always(lab: Laboratory, rule: _Rule, index: int) -> bool:
    """Nearly any rule holds of a few small cases, so there must be enough large ones."""
    pairs = [*_right_results(lab, index)]
    sizes = (
        max((len(part) for part in pair if isinstance(part, list | str | dict)), default=0)
        for pair in pairs
    )
    has_enough = sum(size >= _ENOUGH_ITEMS for size in sizes) >= _ENOUGH_CASES
    return has_enough and all(_outcome(rule, *pair) for pair in pairs)


def _right_results(lab: Laboratory, index: int) -> Iterator[tuple[Any, Any]]:
    """Yield an argument with its right result, in the declared cases and in some like them."""
    for trial in lab.attempt.trials:
        is_usable = index < len(trial.given) and not (trial.case.raises or trial.case.secret)
        if is_usable and trial.expected is not None:
            yield trial.given[index], trial.expected
    for case in lab.variations.further_cases[:_FURTHER_CASES]:
        if (right := lab.variations.right_trial(case)) and right.value is not None:
            yield right.given[index], right.value


def _positions(whole: Any) -> range:
    return range(len(whole) if type(whole) in (list, str) else 0)


# What a result may be, in words that its argument's name follows, and all such things in that.
_THINGS: dict[str, Callable[[Any], Iterable[Any]]] = {
    "keys of": lambda whole: whole if type(whole) is dict else (),
    "values stored in": lambda whole: whole.values() if type(whole) is dict else (),
    "items of": lambda whole: whole if type(whole) is list else (),
    "positions in": _positions,
}


def other_thing(lab: Laboratory, record: Record, account: Account) -> Account | None:
    """Say so if the right results are keys or positions, say, and the answer's are not."""
    trial, call = record.trial, record.calls[-1]
    if trial.exercise.method or trial.exercise.has_several_answers or not call.result:
        return None
    names = [*call.arguments][: len(trial.given)]
    things = [(words, index) for words in _THINGS for index in range(len(names))]
    failures = [other for other in lab.attempt.failures if _picked(other.value)]
    if len(failures) < _ENOUGH_ITEMS or not (_picked(trial.value) and _picked(trial.expected)):
        return None
    for words, index in things:
        is_missed = not _is_among(words, trial.given[index], trial.value)
        if is_missed and _are_all_among(words, [*_right_results(lab, index)]):
            own = (
                f"{other} `{names[at]}`"
                for other, at in things
                if all(_is_among(other, t.given[at], t.value) for t in (trial, *failures))
            )
            if ours := next(own, "") or _extreme_behind(record, call.result):
                fact = f"The task asks for {words} `{names[index]}`, and your code gives {ours}."
                question = "How do you get from the one to the other?"
                return replace(account.after(fact), question=question, is_a_trace=False)
    return None


def _picked(result: Any) -> list[Any]:
    """Return the things that a result has picked out. `None` and -1 stand for none."""
    things = result if type(result) is list else [result]
    return [thing for thing in things if type(thing) in (int, float, str) and thing != -1]


def _is_among(words: str, given: Any, result: Any) -> bool:
    return all(
        any(same(thing, item) for item in _THINGS[words](given)) for thing in _picked(result)
    )


def _are_all_among(words: str, pairs: list[tuple[Any, Any]]) -> bool:
    things = {repr(thing) for _, result in pairs for thing in _picked(result)}
    return len(things) >= _ENOUGH_ITEMS and all(_is_among(words, *pair) for pair in pairs)


def _extreme_behind(record: Record, result: Value) -> str:
    """Say so if a result is itself the greatest or the least of some values."""
    guard = flow.guard_of(flow.origin(record, result).step)
    if guard and flow.reads(guard, ast.unparse(result.node)) and flow.is_an_order(guard.node.test):
        return f"{say.quoted(result)}, which is only the measure by which the best is picked"
    for value in record.values:
        match value.node:
            case ast.Call(ast.Name("max" | "min" as name), [_]) if type(value.shot.thing) is int:
                if value.shot.thing in _picked(record.trial.value):
                    end = "greatest" if name == "max" else "least"
                    return f"the {end} value itself, from {say.quoted(value)}"
    return ""


def never_true(lab: Laboratory, account: Account) -> Account | None:
    """Say so if the test in a loop behind an account is false in every call that has been tried."""
    step = account.step if account.step.test else flow.guard_of(account.step)
    test, bench = step and step.test, lab.bench
    if not (step and test and bench and say.loop_around(step)) or is_true(test):
        return None
    taps = Taps(part for part in step.call.source.parts() if part.node is test.node)
    cases, outcomes = [*lab.attempt.cases, *lab.further_outcomes], list[bool]()

    def watch(passes: Passes) -> None:
        for case in takewhile(lambda _: not any(outcomes), cases):
            outcomes.extend(taps.noting(passes, case).get(test.node, ()))

    with bench.counting(), taps.in_place():
        lab.session(watch)
    if any(outcomes) or len(outcomes) < len(cases) or len(cases) < _FURTHER_CASES:
        return None
    facts = [
        say.decision(step),
        f"That test is never true, in any of {len(cases)} calls.",
        "So the code under it never runs.",
        _single_characters(test),
    ]
    return Account(step, facts, "What would it take to make it true?", pictures.run_around(step))


def _single_characters(test: Value) -> str:
    loop = say.loop_around(test.step)
    items = loop and loop.start.value(getattr(loop.node, "iter", None))
    if not loop or not items or type(items.shot.thing) is not str:
        return ""
    name = ast.unparse(loop.node.target)
    is_compared = isinstance(test.node, ast.Compare) and name in flow.names_read(test.node)
    return f"A loop over a text makes `{name}` one character at a time." * is_compared


class _Likeness(NamedTuple):
    """A way to get the student's result from the right one, and the functions that may do that."""

    words: str
    change: Callable[[Any], Any]
    question: str
    makers: str = ""


def _turned_round(entries: dict[Any, Any]) -> dict[Any, Any]:
    return {item: key for key, items in entries.items() for item in flatten(items)}


_LIKENESSES = [
    _Likeness(
        "has the right values, with the rows and the columns swapped",
        turned_over,
        "Which loop should make the rows?",
    ),
    _Likeness(
        "has the right values, but all in one list and not in rows",
        flatten,
        "Where should each row be started, and where added?",
    ),
    _Likeness(
        "has the right items, but sorted, and the task wants another order",
        sorted,
        "In what order does the task want them?",
        makers="sort sorted",
    ),
    _Likeness(
        "has as its keys what should be the values, and the reverse",
        _turned_round,
        "What should be looked up, and what should be found there?",
    ),
]


def likeness(lab: Laboratory, record: Record) -> Account | None:
    """Say so if one and the same change turns every right result into the student's."""
    alike = (
        trial for trial in lab.attempt.failures if type(trial.value) is type(record.trial.value)
    )
    trials, call = [record.trial, *alike], record.calls[-1]
    if len({trial.case for trial in trials}) < 2 or not (call.result and record.trial.value):
        return None
    for words, change, question, makers in _LIKENESSES:
        sorting = (s for s in call.steps[::-1] if {*makers.split()} & flow.names_read(s.node))
        filling = (s for s in call.steps[::-1] if s.changes and not s.is_turn)
        step = next(sorting, None) if makers else next(filling, call.result.step)
        with suppress(TypeError, ValueError, AttributeError):
            if step and all(same(change(trial.expected), trial.value) for trial in trials):
                facts = [f"Here and in other calls, your result {words}.", say.deed(step)]
                return Account(step, facts, question, pictures.run_around(step))
    return None


def odd_turn(lab: Laboratory, records: Sequence[Record]) -> tuple[Record, Account] | None:
    """In each call, only the first turn of a loop adds a wrong piece, or only the last."""
    if any(trial.passed and trial.value for trial in lab.attempt.trials):
        return None
    runs = {record: _additions(record) for record in records}
    runs = {record: steps for record, steps in runs.items() if len(steps) > 1}
    shown = next((record for record, steps in runs.items() if len(steps) > 2), None)
    for end, which in ((0, "first"), (-1, "last")):
        if shown and all(_alone_is_wrong(record, steps, end) for record, steps in runs.items()):
            step = runs[shown][end]
            fact = (
                f"Only the {which} turn adds a wrong piece, and it is treated like all the others."
            )
            question = (
                f"What does the task want there, and how can your code tell the {which} turn?"
            )
            return shown, Account(step, [say.deed(step), fact], question, pictures.run_around(step))
    return None


def _additions(record: Record) -> list[Step]:
    """Return the steps that have built a text or a list, if one line adds a piece in each turn."""
    call, trial = record.calls[-1], record.trial
    is_built = call.result and isinstance(call.result.node, ast.Name) and len(call.loops) == 1
    if not (call.result and is_built and type(trial.value) is type(trial.expected) in (list, str)):
        return []
    name, turns = ast.unparse(call.result.node), call.loops[0].turns
    steps = [step for turn in turns for step in turn if name in step.changes]
    is_even = len({step.node for step in steps}) == 1 and len(steps) == len(turns)
    return steps if is_even and same(steps[-1].after[name].plain, trial.value) else []


def _alone_is_wrong(record: Record, steps: list[Step], end: int) -> bool:
    """Whether the result is right but for one piece, in whose place some other belongs."""
    got, wanted, name = record.trial.value, record.trial.expected, steps[end].changes[0]
    if end:
        rest = steps[end].before[name].plain
        return len(wanted) > len(rest) and same(wanted[: len(rest)], rest)
    rest = got[len(steps[end].after[name].plain) :]
    return len(wanted) > len(rest) and same(wanted[-len(rest) :], rest)
