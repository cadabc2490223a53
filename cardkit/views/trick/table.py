"""The table widget: its options, its controls and its words."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import ipywidgets as widgets

from cardkit.playing_cards import Card
from cardkit.report import Block, prose
from cardkit.trick import new_hand
from cardkit.trick.game import ALWAYS_MIDDLE, Trick
from cardkit.usage import UsageError, require_function, require_seed
from cardkit.views.common import card_art as art
from cardkit.views.common.live import LiveView, set_idle
from cardkit.views.trick.drawing import WIDTH, Drawing, sections
from cardkit.views.trick.performance import Performance
from cardkit.views.trick.student_moves import collecting_with, dealing_with


class TrickTable(LiveView):
    """The 21-card trick, played with buttons.

    `hand` holds cards or numbers; without it, `seed` picks 21 cards. `deal` and `collect` are
    your own functions, to use in place of the kit's. `numbers`, `xray` and `steps` tick the
    boxes under the table. `places` says where the chosen column goes in each round, for 27 cards.
    """

    def __init__(
        self,
        hand: Sequence[Any] | None = None,
        *,
        seed: int | None = None,
        deal: Callable[..., Any] | None = None,
        collect: Callable[..., Any] | None = None,
        numbers: bool = False,
        xray: bool = False,
        steps: bool = False,
        places: Sequence[int] | None = None,
    ) -> None:
        super().__init__()
        _check_options(hand, seed, deal, collect, places)
        self._given = None if hand is None else list(hand)
        self._size = len(hand) if hand is not None else 21 if places is None else 27
        self._seed = seed
        self._new_trick = partial(
            Trick,
            places=ALWAYS_MIDDLE if places is None else places,
            deal=deal and dealing_with(deal),
            collect=collect and collecting_with(collect),
        )
        self._numbers = numbers or (bool(hand) and not _are_cards(hand or ()))
        self._xray = xray
        try:
            self._cards = self._next_cards()
            self._show = Performance(self._new_trick(self._hand()), steps)
        except ValueError as error:
            raise UsageError(str(error)) from None
        self._add_controls(steps)

    def _add_controls(self, steps: bool) -> None:
        def choose(column: int) -> None:
            self._show.choose(column)

        self._columns = [self._button(f"Column {n}", partial(choose, n)) for n in (1, 2, 3)]
        self._stepper = widgets.HBox(
            [
                self._button("Back", lambda: self._show.step(-1)),
                self._button("Next", lambda: self._show.step(1)),
                self._button("Skip", lambda: self._show.skip()),
            ]
        )
        options = [
            self._button("Undo", lambda: self._show.undo()),
            self._button("Play again", self._play_again),
            self._tick_box("Numbers", self._numbers, self._set_numbers),
            self._tick_box("X-ray", self._xray, self._set_xray),
            self._tick_box("Steps", steps, lambda ticked: self._show.set_stepwise(ticked)),
        ]
        self.add_class("ck-trick")
        rows = [widgets.HBox(self._columns).add_class("ck-main"), self._stepper]
        self._lay_out(*(row.add_class("ck-row") for row in [*rows, widgets.HBox(options)]))

    def _next_cards(self) -> list[Any]:
        if self._given and _are_cards(self._given):
            return self._given
        cards = new_hand(self._size, self._seed)
        self._seed = None if self._seed is None else self._seed + 1
        return cards

    def _hand(self) -> list[Any]:
        if not self._numbers:
            return self._cards
        if self._given and not _are_cards(self._given):
            return self._given
        return list(range(1, self._size + 1))

    def _play_again(self) -> None:
        self._cards = self._next_cards()
        self._show = Performance(self._new_trick(self._hand()), self._show.stepwise)

    def _set_numbers(self, ticked: bool) -> None:
        self._numbers, before = ticked, self._show
        self._show = Performance(
            self._new_trick(self._hand()), before.stepwise, before.trick.answers
        )

    def _set_xray(self, ticked: bool) -> None:
        self._xray = ticked
        self._show.stay()

    def _status(self) -> list[Block]:
        moment = self._show.moment
        title = moment.title if moment.title.endswith("!") else moment.title + "."
        blocks = [prose(moment.words, title), *moment.report]
        if self._xray and not moment.revealed:
            count = len(moment.candidates)
            blocks.append(
                prose(f"X-ray: {count} {'card' if count == 1 else 'cards'} could be yours.")
            )
        if self._show.notice:
            blocks.append(prose(self._show.notice))
        return blocks

    def _as_text(self) -> str:
        piles = sections(self._show.moment, self._xray, spoken=False)
        lines = [f"{title}: {cards}" for title, cards in piles.items()]
        return "\n".join([*(block.text for block in self._status()), *lines])

    def _as_still(self) -> str:
        moment = self._show.moment
        piles = sections(moment, self._xray, spoken=True)
        description = " ".join(f"{title}: {cards}." for title, cards in piles.items())
        picture = art.image(Drawing([moment], self._xray).svg(), WIDTH, description)
        return "".join(block.html for block in self._status()) + picture

    def _update_controls(self) -> None:
        show = self._show
        idle = {"Back": show.at_start, "Next": show.at_present, "Skip": show.at_present}
        idle |= {button.description: not show.wants_answer for button in self._columns}
        for label, is_idle in (idle | {"Undo": not show.can_undo}).items():
            set_idle(self._controls[label], is_idle)
        self._stepper.layout.display = None if show.stepwise else "none"

    def _as_html(self) -> str:
        show = self._show
        drawing = Drawing(show.path, self._xray)
        # The words keep the secret until the card has turned over.
        suspense = " ck-appear" if show.moment.revealed and drawing.seconds else ""
        return (
            f'<div class="ck-status{suspense}" style="--at:{drawing.seconds:.2f}s" role="alert">'
            f"{''.join(block.html for block in self._status())}</div>{drawing.svg()}"
        )


def _are_cards(hand: Sequence[Any]) -> bool:
    return any(isinstance(item, Card) for item in hand)


def _check_options(
    hand: object, seed: object, deal: object, collect: object, places: object
) -> None:
    if hand is not None and not (
        isinstance(hand, list | tuple | range)
        and all(type(item) in (Card, int, str) for item in hand)
    ):
        raise UsageError(
            "The hand must be a list of cards or of numbers. To use your own function, name the "
            "option: TrickTable(deal=deal_columns)."
        )
    require_seed(seed)
    for option, function in {"deal": deal, "collect": collect}.items():
        if function is not None:
            require_function(function, option)
    if places is not None and not isinstance(places, list | tuple):
        raise UsageError(f"The places must be a list of three numbers, not {places!r}.")
    if places is not None and collect is not None:
        raise UsageError("Give `places` or `collect`, not both: your function does the placing.")
