"""The Crazy Eights table: its options, its buttons and the timing of the bots' moves."""

from collections.abc import Callable, Collection
from contextlib import suppress
from functools import partial
from html import escape
from typing import Any, Self

import ipywidgets as widgets

from cardkit.arena.tournament import GameRecord
from cardkit.common.usage import require_function
from cardkit.eights import words
from cardkit.eights.game import Deck, FirstEight, Game, IllegalMoveError
from cardkit.eights.rules import PLAYERS
from cardkit.playing_cards import SUIT_NAMES, Card, card
from cardkit.report import Block, prose, stack
from cardkit.views.eights import drawing
from cardkit.views.eights.session import GameSession, foul_report, playable_cards, seat_players
from cardkit.views.live import LiveView, row, set_class, set_idle, style_sheet

_SECONDS = {"play": 0.95, "name": 1.1, "draw": 0.5}
_FAST = 0.25
# Even a fast table waits this long after a click, so that a double click is never a second move.
_AFTER_A_CLICK = 0.5
_LARGE_CARDS = 8
_WATCHING = ("Start", "Back", "Next", "Run", "End")


class EightsTable(LiveView):
    """Crazy Eights against three bots, played with buttons.

    `is_playable` marks your cards, and the opponents use `choose_card` and `choose_suit`.
    `bots` seats whole bots: one for all three opponents, a list, or {seat: bot}. With a bot in
    seat 0, you watch. `seed`, `deck` and `first_eight` are as for `Game`.
    """

    def __init__(
        self,
        *,
        seed: int | None = None,
        is_playable: Callable[..., Any] | None = None,
        choose_card: Callable[..., Any] | None = None,
        choose_suit: Callable[..., Any] | None = None,
        bots: object = None,
        open_hands: bool = False,
        deck: Deck | None = None,
        first_eight: FirstEight = "reshuffle",
    ) -> None:
        super().__init__("ck-eights", code=[is_playable, choose_card, choose_suit, bots])
        own = {"is_playable": is_playable, "choose_card": choose_card, "choose_suit": choose_suit}
        for option, function in own.items():
            if function is not None:
                require_function(function, option)
        self._seating = seat_players(bots, choose_card, choose_suit)
        self._is_playable, self._open_hands, self._seed = is_playable, open_hands, seed
        self._moving = self._running = False
        self._notice = ""
        # A played card leaves a gap, which keeps the keyboard's place and catches a double click.
        self._gap: Card | None = None
        self._begin(GameSession(Game(seed, deck=deck, first_eight=first_eight), *self._seating))
        self._build()

    @classmethod
    def _replaying(cls, record: GameRecord) -> Self:
        table = cls(seed=record.seed, open_hands=True)
        table._begin(GameSession.replaying(record))
        table._refresh()
        return table

    def press(self, *labels: str) -> None:
        """Press buttons from code, and let the bots answer. A card goes by any of its names."""
        for label in labels:
            with suppress(ValueError, TypeError):
                label = card(label).name
            super().press(label)

    def _build(self) -> None:
        def button(label: str, action: Callable[[], object]) -> Any:
            return self._button(label, partial(self._clicked, action))

        moves = [button("Draw", partial(self._make, "draw"))]
        for suit, name in SUIT_NAMES.items():
            moves.append(button(name.capitalize(), partial(self._make, "name", suit)))
            moves[-1].add_class(f"ck-suit-{suit}")
        moves.append(button("Start", partial(self._go_to, 0)))
        moves += map(button, _WATCHING[1:], (self._back, self._next, self._run, self._end))
        cards = [
            button(held.name, partial(self._play, held)).add_class(f"ck-{held.rank}{held.suit}")
            for held in drawing.IN_ORDER
        ]
        self._hand = row(cards, "ck-felt", "ck-hand")
        peek = self._button("?", self._toggle_open_hands).add_class("ck-peek")
        peek.tooltip = "Show or hide the other hands"
        new_game = button("New game", self._new_game)
        self._fast = self._checkbox("Fast", False, self._stop_animation)
        self._owner = widgets.HTML().add_class("ck-owner")
        self._log = widgets.HTML().add_class("ck-log")
        style = style_sheet("eights.css", drawing.card_styles())
        options = row([peek, new_game, self._fast])
        rows = row(moves, "ck-felt", "ck-moves"), self._owner, self._hand, options
        self._lay_out(*rows, above=[style], beside=self._log)

    # ------------------------------------------------------------ what the buttons do

    def _clicked(self, action: Callable[[], object]) -> None:
        self._notice, self._moving = "", False
        if self._session.watched:
            self._cancel_later()
            self._running &= action == self._run
        action()

    def _play(self, chosen: Card) -> None:
        if chosen in self._session.game.hands[0] and self._make("play", chosen):
            self._gap = chosen

    def _make(self, action: str, what: object = None) -> bool:
        session = self._session
        if not session.yours:
            if not session.game.over and not session.watched and not session.foul:
                self._notice = "Wait for your turn."
            return False
        try:
            session.make(action, what)
        except IllegalMoveError as refusal:
            self._notice = str(refusal)
            return False
        self._moved()
        self._play_bots(at_least=_AFTER_A_CLICK)
        return True

    def _next(self) -> None:
        if not self._session.yours:
            self._step()
            self._play_bots()

    def _back(self) -> None:
        self._go_to(len(self._session.game.moves) - 1)

    def _go_to(self, shown: int) -> None:
        if self._session.watched:
            self._session.go_to(shown)

    def _run(self) -> None:
        self._running = not self._running
        if self._running and self._session.watched:
            self._next()

    def _end(self) -> None:
        session = self._session
        while session.watched and not session.game.over:
            session.step()
            if session.foul:
                break

    def _toggle_open_hands(self) -> None:
        self._open_hands, self._moving = not self._open_hands, False

    def _stop_animation(self) -> None:
        self._moving = False

    def _new_game(self) -> None:
        old = self._session.game
        if self._session.winners is None:
            self._seed = None if self._seed is None else self._seed + 1
            game = Game(self._seed, deck=old.deck, first_eight=old.first_eight)
            self._begin(GameSession(game, *self._seating))

    def _begin(self, session: GameSession) -> None:
        self._session, self._gap = session, None
        self._cancel_later()
        self._mark()

    # ------------------------------------------------------------ the bots' moves

    def _step(self) -> None:
        before = len(self._session.game.moves)
        self._session.step()
        if len(self._session.game.moves) > before:
            self._moved()

    def _moved(self) -> None:
        self._moving, self._notice = True, ""
        self._mark()

    def _mark(self) -> None:
        session = self._session
        if session.yours and session.game.due != "name":
            self._marks = playable_cards(self._is_playable, session.game)
        else:
            self._marks = [], None

    def _play_bots(self, at_least: float = 0) -> None:
        """Show the bots' moves one after another, and let the kernel handle clicks in between."""
        session = self._session
        self._cancel_later()
        while not (session.yours or session.game.over or session.foul):
            if session.watched and not self._running:
                return
            seconds = _SECONDS[session.game.moves[-1].action] * (_FAST if self._fast.value else 1)
            if self._later(max(seconds, at_least), self._next):
                return
            self._step()
        self._running = False

    # ------------------------------------------------------------ what is on show

    def _open_seats(self) -> Collection[int]:
        session = self._session
        if self._open_hands or session.game.over:
            return range(PLAYERS)
        return (session.near, session.game.seat) if session.foul else (session.near,)

    def _status(self) -> Block:
        playable, error = self._marks
        blocks = drawing.status(self._session, self._open_seats(), playable, bool(error))
        if self._notice:
            blocks[1:] = [prose(self._notice, "Not that." if self._session.yours else "")]
        if error:
            blocks += foul_report(error, "Check your code.")
            blocks.append(prose("The marks follow your code, but the table keeps to the rules."))
        return stack(blocks)

    def _lines(self) -> list[str]:
        return drawing.describe(self._session.game, self._session.names, self._open_seats())

    def _drawing(self, moving: bool = False) -> drawing.EightsPicture:
        return drawing.EightsPicture(self._session, self._open_seats(), moving)

    def _as_text(self) -> str:
        log = drawing.log(self._session, self._open_seats())
        return "\n".join([self._status().text, *self._lines(), f"Log: {' '.join(log)}"])

    def _as_still(self) -> str:
        return self._status().html + self._drawing().still(". ".join(self._lines()))

    def _as_html(self) -> str:
        picture = self._drawing(self._moving).live(". ".join(self._lines()))
        return f'<div class="ck-status" role="alert">{self._status().html}</div>{picture}'

    def _update_controls(self) -> None:
        self._update_hand()
        self._update_moves()
        self._update_watching()
        self._update_captions()

    @property
    def _due(self) -> str | None:
        """What the person must do now, if it is their move."""
        return self._session.game.due if self._session.yours else None

    def _update_hand(self) -> None:
        session, game = self._session, self._session.game
        hand, is_choosing = game.hands[session.near], self._due in ("play", "draw")
        is_a_bots_turn = session.watched and game.seat == session.near
        playable = game.playable if is_a_bots_turn else self._marks[0]
        for held in drawing.IN_ORDER:
            button, is_gap = self._controls[held.name], held is self._gap and held not in hand
            set_class(button, "ck-gone", held not in hand and not is_gap)
            set_class(button, "ck-gap", is_gap)
            set_class(button, "ck-away", is_gap and is_choosing)
            set_class(button, "ck-playable", held in playable and game.due in ("play", "draw"))
        set_class(self._hand, "ck-many", len(hand) + bool(self._gap) > _LARGE_CARDS)
        set_class(self._hand, "ck-choosing", is_choosing)

    def _update_moves(self) -> None:
        session, due, controls = self._session, self._due, self._controls
        for name in SUIT_NAMES.values():
            set_class(controls[name.capitalize()], "ck-away", due != "name")
            set_idle(controls[name.capitalize()], due != "name")
        no_drawing = session.watched or due == "name" or bool(session.foul) or session.game.over
        set_class(controls["Draw"], "ck-away", no_drawing)
        set_idle(controls["Draw"], due != "draw")

    def _update_watching(self) -> None:
        session, game, controls = self._session, self._session.game, self._controls
        for label in _WATCHING:
            wanted = session.watched or (label == "Next" and bool(session.foul))
            set_class(controls[label], "ck-away", not wanted)
            at_its_end = not game.moves if label in ("Start", "Back") else game.over
            set_idle(controls[label], at_its_end or not wanted)
        controls["Run"].description = "Pause" if self._running else "Run"
        set_class(controls["New game"], "ck-gone", session.winners is not None)
        set_class(controls["?"], "ck-pressed", self._open_hands)

    def _update_captions(self) -> None:
        session, game = self._session, self._session.game
        near, hand = session.near, game.hands[session.near]
        on_turn = near in session.won or (game.seat == near and not game.over)
        owner = escape(f"{session.names[near]} · {words.count(len(hand))}")
        self._owner.value = f'<span class="{"ck-on-turn" if on_turn else ""}">{owner}</span>'
        log = drawing.log(session, self._open_seats())
        lines = "".join(f"<div>{escape(line)}</div>" for line in log)
        self._log.value = (
            f'<div role="region" aria-label="The game so far" tabindex="0"><div>{lines}</div></div>'
        )
