"""The mistakes that can come to light in any method of a `CardDeck`."""

import inspect
import re
from collections.abc import Iterable

from cardkit.authoring import Attempt, Case, Mistake, Trial
from cardkit.checker.kinds.steps import Step
from cardkit.checker.mistake import OtherMethodsMistake
from cardkit.course.blackjack.card_deck.referee import (
    CONSTRUCT,
    MEND_TOPS,
    NEW,
    ON_ANOTHER_DECK,
    SHUFFLE,
)
from cardkit.course.blackjack.node import MISSPELT_INIT
from cardkit.runner.chains import fields
from cardkit.runner.variables import variables_of

_MOST_TO_REPLAY = 10


def _uses_an_outside_deck(attempt: Attempt) -> bool:
    name = attempt.answer.__name__
    outside = any(
        type(variable.get()).__name__ == name for variable in variables_of(attempt.answer)
    )
    return outside or "name 'deck' is not defined" in attempt.failure.error


def _set_only_as_a_local(attempt: Attempt) -> bool:
    missing = re.match(
        r"AttributeError: '\w+' object has no attribute '(\w+)'", attempt.failure.error
    )
    code = getattr(inspect.getattr_static(attempt.answer, "__init__"), "__code__", None)
    return bool(missing and code and missing[1] in code.co_varnames[code.co_argcount :])


def _names_a_method(attempt: Attempt, names: Iterable[str]) -> bool:
    return any(callable(getattr(attempt.answer, name, None)) for name in names)


def stuck(failure: Trial, on_a_loop: bool) -> bool:
    """Whether a walk went on for ever, along a chain that has a loop or one that has none."""
    if not failure.endless:
        return False
    before, after = failure.stage.before, failure.stage.after
    if on_a_loop:
        return bool(before.closers)
    return not before.closers and before.boxes == after.boxes and bool(before.boxes)


def cured_by(attempt: Attempt, repair: Step, after: bool) -> bool:
    """Whether a repair, next to the last step that adds cards, makes the difference."""
    made = attempt.failure.stage.made
    adding = [index for index, step in enumerate(made) if step in (CONSTRUCT, SHUFFLE)]
    if not adding or len(adding) > _MOST_TO_REPLAY:
        return False
    at = adding[-1] + after
    repaired = Case(steps=[*made[:at], repair, *made[at:]])
    return attempt.retry(repaired).passed and not attempt.retry(Case(steps=list(made))).passed


ANY_METHOD = [
    MISSPELT_INIT,
    OtherMethodsMistake(
        "uses-an-unwritten-method",
        "This method uses another one that is still to write, as the list above shows. That is "
        "fine. Write that one next, and check again.",
        in_first_failure=lambda t: t.stage.unwritten_method(t),
        culprit=lambda t: t.stage.unwritten_method(t),
    ),
    Mistake(
        "method-without-self",
        "One method calls another through the deck. Put `self.` in front of its name.",
        when=lambda a: _names_a_method(a, re.findall(r"^NameError: name '(\w+)'", a.failure.error)),
    ),
    Mistake(
        "attribute-hides-a-method",
        "The deck has an attribute with the same name as one of its methods, and that hides the "
        "method. Give the attribute another name.",
        when=lambda a: (
            "not callable" in a.failure.error
            and _names_a_method(a, fields(a.failure.stage.deck) or ())
        ),
    ),
    Mistake(
        "uses-one-deck",
        "A method names a deck from outside the class. Inside a method, the deck that it was "
        "called on is `self`, whatever the caller's variable is called.",
        when=_uses_an_outside_deck,
    ),
    OtherMethodsMistake(
        "init-forgets-self",
        "`__init__` gives a value to a plain variable of that name, and a plain variable is "
        "forgotten when the method ends. Put `self.` in front of it there.",
        when=_set_only_as_a_local,
        culprit=lambda t: "__init__",
    ),
    Mistake(
        "attribute-never-set",
        "The deck has no attribute of that name yet. Check its spelling, and that `__init__` "
        "gives it a first value, with `self.` in front.",
        error=r"^AttributeError: 'CardDeck' object has no attribute",
    ),
    OtherMethodsMistake(
        "top-not-reset",
        "All the cards are in the chain, but the deck does not start dealing at the first one. "
        "Both `construct_deck` and `shuffle` must end by making the first node the top.",
        when=lambda a: (
            a.failure.stage.made[-1] not in ON_ANOTHER_DECK and cured_by(a, MEND_TOPS, after=True)
        ),
        culprit=lambda t: t.stage.last_of(NEW, CONSTRUCT, SHUFFLE),
    ),
    OtherMethodsMistake(
        "walks-a-loop",
        "The chain had a loop in it before this call, so a walk along it never reaches `None`. "
        "Look for the arrow that leads backwards. Which earlier call made it?",
        in_first_failure=lambda t: stuck(t, on_a_loop=True),
        culprit=lambda t: t.stage.last_of(NEW, CONSTRUCT, SHUFFLE),
    ),
]
