import random
from collections import Counter

import pytest

from cardkit.arena import players
from cardkit.arena.tournament import Tournament, interval
from cardkit.common.usage import UsageError
from cardkit.eights import Game, assignment_bot, longest_suit_bot, random_bot
from tests.students import define


def held(bots, deals, seed=1):
    contest = Tournament(bots, seed)
    for _ in range(deals):
        contest.play_deal()
    return contest


def rows(contest):
    return {row.name: row for row in contest.standings()}


def test_each_bot_gets_each_hand_and_the_wins_add_up():
    contest = held({name: random_bot for name in "abcd"}, 40)
    for start in range(0, 160, 4):
        deal = contest.records[start : start + 4]
        assert len({record.seed for record in deal}) == 1
        assert all({record.names[seat] for record in deal} == set("abcd") for seat in range(4))
    assert len({record.names for record in contest.records}) > 12
    wins = Counter()
    for record in contest.records:
        assert tuple(Game.replay(record.seed, record.moves).winners) == record.winners
        wins.update({record.names[seat]: 1 / len(record.winners) for seat in record.winners})
    assert any(len(record.winners) > 1 for record in contest.records)
    assert {name: 160 * row.share for name, row in rows(contest).items()} == pytest.approx(wins)


def test_a_copy_of_the_assignments_bot_wins_exactly_a_quarter():
    table = rows(held({"copy": assignment_bot}, 30))
    assert (table["copy"].share, table["assignment_bot"].seats) == (pytest.approx(0.25), 3)


def test_a_seed_repeats_whatever_the_bots_do_to_random():
    meddler = define("import random\ndef bot(view):\n  random.seed(0)\n  return view.playable[0]")
    before = random.getstate()
    first, again, other = (held([random_bot], 5, seed).records for seed in (1, 1, 2))
    assert first == again != other
    assert [r.seed for r in held([meddler["bot"]], 5).records] == [r.seed for r in first]
    assert random.getstate() == before


def test_more_than_four_all_meet_and_play_equally_often():
    contest = held({name: longest_suit_bot for name in "abcdef"} | {"g": random_bot}, 60)
    assert {row.games for row in contest.standings()} == {240}
    assert all(len(set(record.names)) == 4 for record in contest.records)
    assert all(
        any({one, other} <= set(record.names) for record in contest.records)
        for one in "abcdefg"
        for other in "abcdefg"
    )


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("1 / 0", "ran into an error"),
        ("while True: pass", "was stopped"),
        ("while True: print('x')", "was stopped"),
        ("bot(view)", "was stopped"),
        ("input()", "was stopped"),
        ("raise SystemExit", "ran into an error"),
        ("return view.top", "is not in the hand"),
        ("return None", "returned `None`"),
        ("return 'AS'", "is not a card"),
    ],
)
def test_a_foul_forfeits_that_game_alone(body, words):
    source = f"def bot(view):\n  if view.seat == 2:\n    {body}\n  return view.playable[0]"
    contest = held([define(source, "bot")], 6)
    assert rows(contest)["bot"].forfeits == 6 and rows(contest)["bot"].share > 0
    for record in contest.records:
        assert bool(record.forfeits) == (record.names[2] == "bot") and record.winners
        for forfeit in record.forfeits:
            assert words in forfeit.foul.what and 2 not in record.winners
            then = Game.replay(record.seed, record.moves[: forfeit.after])
            assert (then.seat, then.due) == (2, "play")


def test_a_bot_that_keeps_hanging_is_stopped_sooner_but_keeps_its_slow_moves(monkeypatch):
    steps, run = [], players.run
    monkeypatch.setattr(players, "run", lambda *a, **k: steps.append(run(*a, **k)) or steps[-1])
    source = """
        def bot(view):
            for _ in range(2000):
                pass
            while view.seat == 1:
                pass
            return view.playable[0]
    """
    assert rows(held([define(source, "bot")], 8))["bot"].forfeits == 8
    stopped = [result.steps for result in steps if result.halt]
    assert max(stopped[3:]) < 100_000


def test_four_fouls_leave_no_winner():
    contest = held([define("def bot(view): pass", "bot")] * 4, 1)
    assert [record.winners for record in contest.records] == [()] * 4


def test_two_bots_of_one_name_are_told_apart():
    twins = [define("def my_bot(view): return view.playable[0]", "my_bot") for _ in range(2)]
    assert set(rows(held(twins, 1))) == {"my_bot", "my_bot (2)", "assignment_bot"}


@pytest.mark.parametrize("bots", [[], [1000], ["random_bot"]])
def test_what_is_no_bot_is_refused(bots):
    with pytest.raises(UsageError, match="bot"):
        Tournament(bots)


@pytest.mark.parametrize("bot", [random_bot, longest_suit_bot])
def test_nineteen_intervals_in_twenty_hold_the_true_share(bot):
    """The deals of one tournament stand for all deals, and samples are drawn from them."""
    deals = [deal.shares[bot.__name__] for deal in held([bot], 1200)._deals]
    truth, rng = sum(deals) / len(deals), random.Random(1)
    for size in (1, 5, 25, 250):
        samples = [interval(rng.choices(deals, k=size)) for _ in range(1000)]
        cover = sum(low <= truth <= high for _, low, high in samples) / 1000
        assert cover > 0.93 and (size < 250 or cover < 0.975)
