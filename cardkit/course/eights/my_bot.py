"""`my_bot`. Any legal move is right, and the tournament judges the rest."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from random import Random
from typing import Any

from cardkit import eights
from cardkit.arena.players import LADDER
from cardkit.authoring import Attempt, Case, Exercise, Mistake, Objection, Trial
from cardkit.checker import Stage
from cardkit.checker.exercise import CustomKind
from cardkit.course.common.hands import are_cards, is_eight
from cardkit.course.common.mistakes import is_wrong
from cardkit.eights.bots import move, split
from cardkit.eights.rules import WILD
from cardkit.playing_cards import SUITS, Card
from cardkit.report import Block, prose, verbatim
from cardkit.runner.values import describe

_GAMES, _RARE_GAMES = 4, 150
_SHOWN = ("seat", "hand", "playable", "top", "suit", "hand_sizes", "stock_size")


def _oddity(view: eights.View) -> tuple[object, ...]:
    """What sets a position apart, of the kinds that trip a bot up."""
    eights_held = sum(card.rank == WILD for card in view.hand)
    return (
        min(eights_held, 2),
        eights_held == len(view.hand),
        eights_held == len(view.playable),
        view.top.rank == WILD,
        view.stock_size == 0,
        len(view.hand) > 12,
        len(view.hand) == 1,
    )


def _positions(rng: Random) -> Iterator[Case]:
    """Every decision of some games, and one of each rare kind from many more."""
    views, seen = [], set()
    for number in range(_RARE_GAMES):
        game = eights.Game(rng.getrandbits(32))
        while not game.over:
            if game.due == "play":
                view = game.view()
                if number < _GAMES or _oddity(view) not in seen:
                    views.append(view)
                    seen.add(_oddity(view))
                game.play(eights.choose_card(view.hand, view.top, view.suit) or view.playable[0])
            else:
                move(game, eights.assignment_bot)
    return map(Case, sorted(views, key=lambda view: (len(view.hand), len(view.moves))))


class _ViewStage(Stage):
    def call(self, trial: Trial) -> str:
        return "`my_bot(view)`"

    def outcome(self, trial: Trial, comparison: list[Block]) -> Iterable[Block]:
        view = trial.before.view
        rows = {name: getattr(view, name) for name in _SHOWN}
        lines = [
            f"view.{name:12}{describe(value) if name == 'suit' else value}"
            for name, value in rows.items()
        ]
        lines.append(f"view.{'moves':12}{len(view.moves)} so far")
        return [prose("The view:"), verbatim("\n".join(lines)), *comparison]


NO_SUIT = Mistake(
    "no-such-suit",
    'The suit after an eight must be "C", "D", "H" or "S". You may also return the eight alone, '
    "and your commonest suit is named for you.",
)


def _why_illegal(trial: Trial) -> Objection:
    view, (card, suit) = trial.before.view, split(trial.value)
    if not isinstance(card, Card):
        return _why_not_a_card(card)
    if card not in view.hand:
        return Mistake(
            "not-in-the-hand", "Your bot does not hold this card. Pick from `view.playable`."
        )
    if card not in view.playable:
        return Mistake(
            "not-playable",
            "This card is in the hand, but it does not fit the pile. The cards that do are in "
            "`view.playable`.",
        )
    return NO_SUIT if card.rank == WILD and suit not in (None, *SUITS) else None


def _why_not_a_card(value: Any) -> Objection:
    is_pair = isinstance(value, list) and len(value) == 2
    if is_pair and value[0] in SUITS and isinstance(value[1], Card):
        return Mistake("suit-before-card", "Return the card first, and the suit after it.")
    if are_cards(value) and value:
        if is_pair and is_eight(value[0]):
            return NO_SUIT
        return Mistake(
            "returns-several-cards",
            "Your bot returns a whole list or tuple. Pick one card out of it.",
        )
    if value in SUITS:
        return Mistake(
            "returns-a-suit",
            "Your bot returns a suit and no card. With an eight, return both, as in `return "
            'played, "H"`.',
        )
    if type(value) in (int, float):
        return Mistake(
            "returns-a-number",
            "Your bot returns a number, such as an index or a score. Return the card.",
        )
    return "Your bot must return a playable card."


def _gets_on_without_moves(attempt: Attempt) -> bool:
    view = attempt.failure.before.view
    plays = tuple(made for made in view.moves if made.card)
    return attempt.retry(Case(replace(view, moves=plays))).passed


A_KIT_BOT = Mistake(
    "uses-reference",
    "Your bot calls one of the kit's own bots. It must make every choice by itself.",
)

EXERCISE = Exercise(
    reference=eights.my_bot,
    cases=_positions,
    accept=lambda trial: _why_illegal(trial) is None,
    judge=_why_illegal,
    expect=lambda trial: eights.assignment_bot(trial.before.view),
    kind=CustomKind(stage=_ViewStage),
    off_limits=dict.fromkeys(LADDER, A_KIT_BOT),
    praise="Your bot made a legal move in every position. `tournament(my_bot)` shows how well it "
    "plays.",
    hints=[
        "Start with the simplest bot that is legal: the first card of `view.playable`.",
        "An eight fits on anything, so it is worth keeping for when nothing else does.",
        "Give each playable card a score, and play the best. Which suit would you like to be in "
        "force when your turn comes again? Which suits are the others short of?",
        "Outline: write a helper that scores one card, low for an eight. Start with the first "
        "playable card as the best, loop over the rest, and keep any that scores more. Return it.",
    ],
    mistakes=[
        Mistake(
            "looks-at-hidden-cards",
            "A bot sees only what a player at the table sees. `view.hand` is its own hand, and "
            "`view.hand_sizes` and `view.stock_size` count the hidden cards.",
            error=r"'View' object has no attribute '(hands|stock|deck|game|seed|others)'",
        ),
        Mistake(
            "changes-the-view",
            "A bot may look, but not touch. Return your card, and the game moves it. For a list "
            "that you can sort or change, make a copy: `list(view.hand)`.",
            error=r"^FrozenInstanceError|'tuple' object (does(n't| not) support item"
            r"|has no attribute '(append|remove|pop|sort|extend|insert|reverse|copy|clear)')",
        ),
        Mistake(
            "view-is-not-a-list",
            "`view` is one object. Ask for its parts with a dot and no brackets: `view.playable`.",
            error=r"'View' (object is not|has no len)|'tuple' object is not callable",
        ),
        Mistake(
            "hidden-draw",
            "`move.card` is `None` for a naming, and for a card that someone else drew. Look at "
            "`move.action` first.",
            error=r"'NoneType' object has no attribute '(suit|rank)'",
            when=_gets_on_without_moves,
        ),
        Mistake(
            "seat-past-the-end",
            "Your bot goes wrong in seat 3 only. The player after seat 3 is seat 0, so the next "
            "seat is `(view.seat + 1) % 4`.",
            error="^IndexError",
            in_every_trial=lambda t: t.before.view.seat == 3,
            among=is_wrong,
            when=lambda a: a.retry(Case(replace(a.failure.before.view, seat=0))).passed,
        ),
        Mistake(
            "no-moves-yet",
            "Your bot goes wrong on the first move of a game, when `view.moves` is still empty.",
            error="^IndexError",
            in_every_trial=lambda t: not t.before.view.moves,
            among=is_wrong,
        ),
        Mistake(
            "stuck-with-eights",
            "Your bot goes wrong when eights are all that it can play. Save them while there is "
            "something else, and play one when there is not. It may be the last card.",
            in_first_failure=lambda t: not isinstance(t.objection, Mistake),
            in_every_trial=lambda t: all(card.rank == WILD for card in t.before.view.playable),
            among=is_wrong,
            when=lambda a: any(t.passed for t in a.trials),
        ),
    ],
)
