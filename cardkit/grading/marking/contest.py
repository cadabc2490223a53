"""The class's bots in one tournament. Its deals are shared among a few processes."""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import islice
from typing import Any

from cardkit.arena.players import LADDER, name_of
from cardkit.arena.tournament import Deal, Standing, Tournament, rank
from cardkit.course.catalogue import KIT
from cardkit.eights.rules import PLAYERS
from cardkit.grading.hand_ins.documents import Document
from cardkit.grading.marking.answers import definitions
from cardkit.grading.marking.jobs import Terms, run_marking
from cardkit.grading.marking.limits import Limits
from cardkit.grading.marking.marker import loader_for
from cardkit.grading.marking.result import Result

# The same on every machine, so that a seed gives the same leaderboard.
_SHARES_OF_THE_WORK = 8
_BOT = "bot "

Entrant = tuple[Sequence[Document], Result]
"""A hand-in's documents, and the result that its `my_bot` passed with."""


def hold_contest(
    entrants: Mapping[str, Entrant],
    games: int,
    seed: int,
    limits: Limits,
    workers: int | None,
    reached: Callable[[int], None],
) -> tuple[list[Standing], dict[str, str]]:
    """Return the standings, and why any bot was left out. The kit's four play too, as marks."""
    deals, left_out = math.ceil(games / PLAYERS), dict[str, str]()
    while True:
        playing = {name: one for name, one in entrants.items() if name not in left_out}
        sizes = [len(range(n, deals, _SHARES_OF_THE_WORK)) for n in range(_SHARES_OF_THE_WORK)]
        played: list[tuple[int, Deal]] = []
        before = len(left_out)
        jobs = (
            _Share(playing, size, _SHARES_OF_THE_WORK * seed + n, played, left_out, reached)
            for n, size in enumerate(sizes)
            if size and len(left_out) == before
        )
        run_marking(jobs, Terms(()), limits, workers)
        # Everyone must have met the same rivals, so a bot that ends a process means a new start.
        if len(left_out) == before:
            in_order = [deal for _, deal in sorted(played, key=lambda pair: pair[0])]
            return rank(sorted(in_order[0].shares), in_order), left_out


class _Share:
    def __init__(
        self,
        entrants: Mapping[str, Entrant],
        deals: int,
        seed: int,
        played: list[tuple[int, Deal]],
        left_out: dict[str, str],
        reached: Callable[[int], None],
    ) -> None:
        self._play, self._seed = partial(_play, entrants, deals, seed), seed
        self._played, self._left_out, self._reached = played, left_out, reached

    def task(self) -> Callable[[Any], None]:
        return self._play

    def on_message(self, message: dict[str, Any]) -> None:
        self._played.append((self._seed, Deal([], message["shares"], message["forfeits"])))
        self._reached(PLAYERS * len(self._played))

    def on_process_lost(self, step: str, why: str) -> bool:
        if not step.startswith(_BOT):
            raise OSError(f"The tournament {why}.")
        self._left_out[step.removeprefix(_BOT)] = why
        return False

    def finish(self) -> None:
        """Each deal has been handed on as it came."""


def _play(
    entrants: Mapping[str, Entrant], deals: int, seed: int, send: Callable[[Any], None]
) -> None:
    bots: dict[str, Any] = {f"{name_of(bot)} (the kit's)": bot for bot in LADDER}
    for name, (documents, result) in entrants.items():
        announce = partial(send, {"step": _BOT + name})
        announce()
        found = definitions(loader_for(documents, (), lambda _: None), "my_bot", KIT)
        readings = next(
            one for program, one in found if result.place.startswith(program.document.name)
        )
        bots[name] = partial(
            _announced, announce, next(islice(readings, result.reading, None)).answer
        )
    send({"step": "seating"})
    contest = Tournament(bots, seed)
    for _ in range(deals):
        deal = contest.play_deal(keep=False)
        send({"shares": deal.shares, "forfeits": deal.forfeits})


def _announced(announce: Callable[[], None], bot: Callable[[Any], Any], view: Any) -> Any:
    announce()
    return bot(view)
