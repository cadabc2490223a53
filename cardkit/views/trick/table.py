"""The table widget: its options, its controls and its status text."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from cardkit.common.usage import UsageError, require_function, require_seed
from cardkit.common.wording import counted
from cardkit.playing_cards import Card
from cardkit.report import Block, prose, stack
from cardkit.trick import new_hand
from cardkit.trick.game import ALWAYS_MIDDLE, Trick
from cardkit.views import card_art as art
from cardkit.views.live import LiveView, row, set_idle
from cardkit.views.trick.drawing import WIDTH, TrickPicture, sections
from cardkit.views.trick.performance import Performance, guarded_collect, guarded_deal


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
        super().__init__("ck-trick", code=[deal, collect])
        _check_options(hand, seed, deal, collect, places)
        size = len(hand) if hand is not None else 21 if places is None else 27
        given = [] if hand is None else list(hand)
        has_cards = any(isinstance(item, Card) for item in given)
        self._given_cards = given if has_cards else []
        self._numbered = given if given and not has_cards else list(range(1, size + 1))
        self._seed = seed
        self._new_trick = partial(
            Trick,
            places=ALWAYS_MIDDLE if places is None else places,
            deal=deal and partial(guarded_deal, deal),
            collect=collect and partial(guarded_collect, collect),
        )
        self._add_controls(numbers or (bool(given) and not has_cards), xray, steps)
        try:
            self._play_again()
        except ValueError as error:
            raise UsageError(str(error)) from None
        self._lay_out(self._columns, self._stepper, self._options)

    def _add_controls(self, numbers: bool, xray: bool, steps: bool) -> None:
        def choose(column: int) -> None:
            self._show.choose(column)

        columns = [self._button(f"Column {n}", partial(choose, n)) for n in (1, 2, 3)]
        back = self._button("Back", lambda: self._show.step(-1))
        forward = self._button("Next", lambda: self._show.step(1))
        skip = self._button("Skip", lambda: self._show.skip())
        undo = self._button("Undo", lambda: self._show.undo())
        again = self._button("Play again", self._play_again)
        self._numbers = self._checkbox("Numbers", numbers, self._numbers_changed)
        self._xray = self._checkbox("X-ray", xray, lambda: self._show.stay())
        self._steps = self._checkbox("Steps", steps, self._steps_changed)
        self._columns, self._stepper = row(columns, "ck-main"), row([back, forward, skip])
        self._options = row([undo, again, self._numbers, self._xray, self._steps])

    def _play_again(self) -> None:
        self._cards = self._given_cards or new_hand(len(self._numbered), self._seed)
        self._seed = None if self._seed is None else self._seed + 1
        self._start()

    def _start(self, answers: Sequence[int] = ()) -> None:
        hand = self._numbered if self._numbers.value else self._cards
        self._show = Performance(self._new_trick(hand), self._steps.value, answers)

    def _numbers_changed(self) -> None:
        self._start(self._show.trick.answers)

    def _steps_changed(self) -> None:
        self._show.set_stepwise(self._steps.value)

    def _status(self) -> Block:
        moment = self._show.moment
        title = moment.title if moment.title.endswith("!") else moment.title + "."
        blocks = [prose(moment.words, title), *moment.report]
        if self._xray.value and not moment.revealed:
            count = counted(len(moment.candidates), "card")
            blocks.append(prose(f"X-ray: {count} could be yours."))
        if self._show.notice:
            blocks.append(prose(self._show.notice))
        return stack(blocks)

    def _as_text(self) -> str:
        piles = sections(self._show.moment, self._xray.value, spoken=False)
        lines = [f"{title}: {cards}" for title, cards in piles.items()]
        return "\n".join([self._status().text, *lines])

    def _as_still(self) -> str:
        moment = self._show.moment
        piles = sections(moment, self._xray.value, spoken=True)
        description = " ".join(f"{title}: {cards}." for title, cards in piles.items())
        picture = art.image(TrickPicture([moment], self._xray.value).svg(), WIDTH, description)
        return self._status().html + picture

    def _update_controls(self) -> None:
        show = self._show
        idle = {"Back": show.at_start, "Next": show.at_present, "Skip": show.at_present}
        idle |= {button.description: not show.wants_answer for button in self._columns.children}
        for label, is_idle in (idle | {"Undo": not show.can_undo}).items():
            set_idle(self._controls[label], is_idle)
        self._stepper.layout.display = None if show.stepwise else "none"

    def _as_html(self) -> str:
        show = self._show
        drawing = TrickPicture(show.path, self._xray.value)
        # The status stays hidden until the card has turned over.
        suspense = " ck-appear" if show.moment.revealed and drawing.seconds else ""
        return (
            f'<div class="ck-status{suspense}" style="--at:{drawing.seconds:.2f}s" role="alert">'
            f"{self._status().html}</div>{drawing.svg()}"
        )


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
