"""Causes that show in how a wrong result differs from the right one."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from cardkit.checker.diagnosis import Diagnosis
from cardkit.checker.search.inquiry import Inquiry
from cardkit.checker.trial import Trial
from cardkit.runner.values import describe, flatten, same

Found = Iterator[tuple[str, str]]
"""The id and the words of each symptom that a result has, the most telling first."""

# These often fit by chance, so every wrong call must have them, and there must be so many.
_NEEDED = {
    **dict.fromkeys(["off-by-one", "true-too-often", "false-too-often"], 3),
    **dict.fromkeys(["wrong-sign", "first-missing", "last-missing", "one-too-many"], 2),
}


def same_symptom(inquiry: Inquiry) -> Diagnosis | None:
    """The wrong results all differ in one way. Failing that, the smallest and most others do."""
    exercise = inquiry.exercise
    if exercise.has_several_answers or not inquiry.failure.run.finished:
        return None
    found = {t: dict(_symptoms(t)) for t in inquiry.failures if t.merely_differs}
    if inquiry.failure not in found:
        return None
    shown = found[inquiry.failure]
    if all(type(t.value) is bool and t in found for t in inquiry.attempt.trials):
        words = "Your function gives the opposite of the right answer in every call that was tried."
        return Diagnosis("opposite", f"{words} Which way round is your test?", inquiry.failure)
    if not any(trial.value and trial.expected for trial in found):  # No end can be told apart.
        shown = {id: shown[id] for id in shown if not id.startswith(("first-", "last-", "one-"))}
    counts = Counter(id for symptoms in found.values() for id in symptoms)
    for id in sorted(shown, key=lambda id: counts[id] < len(found)):
        alike = sum(symptoms.get(id) == shown[id] for symptoms in found.values())
        if alike == len(found) >= _NEEDED[id] if id in _NEEDED else 2 * counts[id] >= len(found):
            return Diagnosis(id, shown[id], inquiry.failure)
    return None


def _symptoms(trial: Trial) -> Found:
    got, wanted = trial.value, trial.expected
    for name, given in vars(trial.before).items():
        if (
            same(got, given)
            and isinstance(got, list | str | dict)
            and not trial.exercise.kind.result_in
        ):
            yield (
                "returns-it-unchanged",
                (
                    f"Your result is just `{name}` as it came in. Which line is meant to make it "
                    "differ, does that line run, and is its work what you return?"
                ),
            )
    match got, wanted:
        case bool(), bool():
            words = f"Whenever your function is wrong, it says `{got}` where it should not."
            yield f"{got}-too-often".lower(), f"{words} Which test sends this call that way?"
        case int(), int() if abs(got - wanted) == 1:
            size = "large" if got > wanted else "small"
            yield (
                "off-by-one",
                (
                    f"Your result is 1 too {size}. Look at where your counting starts, and at the "
                    "moment when it stops."
                ),
            )
        case int() | float(), int() | float() if got == -wanted:
            yield "wrong-sign", "Your result has the right size and the wrong sign."
        case str(), str():
            yield from _of_texts(got, wanted)
        case list(), list():
            yield from _of_lists(got, wanted, "item")
        case dict(), dict():
            yield from _of_dictionaries(got, wanted)


def _of_texts(got: str, wanted: str) -> Found:
    if "".join(got.split()) == "".join(wanted.split()):
        yield "wrong-spacing", "Your text differs only in its spaces or its line breaks."
    elif got.lower() == wanted.lower():
        yield "wrong-capitals", "Your text differs only in which letters are capitals."
    elif "\n" in got + wanted:
        yield from _of_lists(got.splitlines(), wanted.splitlines(), "line")
    else:
        yield from _of_lists(list(got), list(wanted), "character")


def _of_lists(got: list[Any], wanted: list[Any], unit: str) -> Found:
    ours, theirs = list(map(repr, got)), list(map(repr, wanted))
    extra, lacking = Counter(ours) - Counter(theirs), Counter(theirs) - Counter(ours)
    if not extra and not lacking:
        if len(ours) > 2 and ours == theirs[::-1]:
            words = "Which end do you start from, and at which end do you add?"
            yield "backwards", f"Your result has the right {unit}s, but backwards. {words}"
        words = "Which line decides where each one goes?"
        yield "wrong-order", f"Your result has the right {unit}s, in the wrong order. {words}"
        return
    if same(flatten(got), flatten(wanted)):
        yield (
            "wrong-nesting",
            (
                "Your result has the right values in the right order, but not in the right lists. "
                "Compare the brackets. `append` adds one item, even if that item is a list."
            ),
        )
    elif sorted(map(repr, flatten(got))) == sorted(map(repr, flatten(wanted))):
        words = "Which line decides where each one goes?"
        yield "wrong-places", f"Your result has the right values, in the wrong places. {words}"
    if not lacking and extra.keys() <= set(theirs):
        twice = describe(got[ours.index(next(iter(extra)))], 40)
        yield (
            "duplicates",
            (
                f"Your result has all the right {unit}s, but it has `{twice}` too often. "
                "Which line puts it in, or should take it out?"
            ),
        )
    for end, rest in (("last", slice(None, -1)), ("first", slice(1, None))):
        where = f"Where does your loop {'stop' if end == 'last' else 'start'}?"
        if ours == theirs[rest]:
            yield f"{end}-missing", f"Your result lacks only its {end} {unit}. {where}"
        if theirs == ours[rest]:
            yield "one-too-many", f"Your result is right without its {end} {unit}. {where}"
    if not got:
        yield "empty-result", f"Your result is empty. Which line should put the first {unit} in?"
    elif not extra:
        lost = describe(wanted[theirs.index(next(iter(lacking)))], 40)
        yield (
            "some-missing",
            (
                f"All that is in your result belongs there, but it is short of `{lost}`. Follow "
                f"that {unit} through your code. Where is it passed over, or taken out?"
            ),
        )
    elif not lacking:
        spare = describe(got[ours.index(next(iter(extra)))], 40)
        yield (
            "too-many",
            (
                f"Your result has all the right {unit}s, and more, such as `{spare}`. Follow that "
                f"{unit} back through your code. Where does it come in?"
            ),
        )


def _of_dictionaries(got: dict[Any, Any], wanted: dict[Any, Any]) -> Found:
    if lacking := [key for key in wanted if key not in got]:
        words = "Which line should put it in, and does that line run for it?"
        yield "some-missing", f"Your result has no key `{describe(lacking[0], 40)}`. {words}"
    elif spare := [key for key in got if key not in wanted]:
        words = "Which test should have kept it out?"
        yield "too-many", f"Your result has a key too many, `{describe(spare[0], 40)}`. {words}"
    elif wrong := [key for key in wanted if not same(got[key], wanted[key])]:
        yield (
            "wrong-values",
            (
                f"Your result has the right keys, but a wrong value at `{describe(wrong[0], 30)}`. "
                "What does that value start as, and which line changes it?"
            ),
        )
