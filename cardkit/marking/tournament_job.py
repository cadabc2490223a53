"""The class's bots in one tournament. Its deals are shared among a few processes."""

import math
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from cardkit.arena.players import LADDER, name_of
from cardkit.arena.tournament import Deal, Standing, Tournament, rank
from cardkit.eights.rules import PLAYERS
from cardkit.marking.jobs import Channel, Limits, Message, Task
from cardkit.marking.marking_job import Terms, run_marking
from cardkit.marking.result import Result
from cardkit.marking.worker import Workload
from cardkit.runner.variables import variables_of

# The same on every machine, so that a seed gives the same leaderboard.
_SHARES_OF_THE_WORK = 8
_BOT = "bot "

Entrant = tuple[Workload, Result]
"""A hand-in, and the result that its `my_bot` passed with."""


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
        playing = {name: entrant for name, entrant in entrants.items() if name not in left_out}
        sizes = [len(range(n, deals, _SHARES_OF_THE_WORK)) for n in range(_SHARES_OF_THE_WORK)]
        played: list[tuple[int, Deal]] = []
        before = len(left_out)
        jobs = (
            _TournamentJob(playing, size, _SHARES_OF_THE_WORK * seed + n, played, left_out, reached)
            for n, size in enumerate(sizes)
            if size and len(left_out) == before
        )
        run_marking(jobs, Terms(()), limits, workers)
        # Everyone must have met the same rivals, so a bot that ends a process means a new start.
        if len(left_out) == before:
            in_order = [deal for _, deal in sorted(played, key=lambda pair: pair[0])]
            return rank(sorted(in_order[0].shares), in_order), left_out


class _TournamentJob:
    def __init__(
        self,
        entrants: Mapping[str, Entrant],
        deals: int,
        seed: int,
        played: list[tuple[int, Deal]],
        left_out: dict[str, str],
        reached: Callable[[int], None],
    ) -> None:
        self._entrants, self._deals, self._seed = entrants, deals, seed
        self._played, self._left_out, self._reached = played, left_out, reached
        self._is_over, self._loading = False, ""

    def task(self) -> Task | None:
        is_over, self._is_over = self._is_over, True
        return None if is_over else partial(_play, self._entrants, self._deals, self._seed)

    def on_message(self, message: Message) -> None:
        if "loading" in message:
            self._loading = message["loading"]
            return
        self._played.append((self._seed, Deal([], message["shares"], message["forfeits"])))
        self._reached(PLAYERS * len(self._played))

    def on_process_lost(self, step: str, why: str) -> None:
        if self._loading and self._entrants[self._loading][0].casualties.note(step, why):
            self._is_over = False
        elif self._loading or step.startswith(_BOT):
            self._left_out[self._loading or step.removeprefix(_BOT)] = why
        else:
            raise OSError(f"The tournament {why}.")

    def finish(self) -> None:
        """Each deal has been handed on as it came."""


def _play(entrants: Mapping[str, Entrant], deals: int, seed: int, channel: Channel) -> None:
    bots: dict[str, Any] = {f"{name_of(bot)} (the kit's)": bot for bot in LADDER}
    for name, (workload, result) in entrants.items():
        channel.tell({"loading": name})
        with workload.loader(channel).reading_of("my_bot", result.place, result.reading) as reading:
            if not reading:
                raise LookupError("its bot could not be loaded again")
            bots[name] = partial(_announced, partial(channel.announce, _BOT + name), reading.answer)
            variables = {variable: variable.get() for variable in variables_of(reading.answer)}
        for variable, value in variables.items():  # They stay as they were in that reading.
            variable.set(value)
    channel.tell({"loading": ""})
    channel.announce("seating")
    contest = Tournament(bots, seed)
    for _ in range(deals):
        deal = contest.play_deal(keep=False)
        channel.tell({"shares": deal.shares, "forfeits": deal.forfeits})


def _announced(announce: Callable[[], None], bot: Callable[[Any], Any], view: Any) -> Any:
    announce()
    return bot(view)
