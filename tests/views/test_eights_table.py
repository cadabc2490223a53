import asyncio

import pytest

from cardkit import card, eights
from cardkit.common.usage import UsageError
from cardkit.eights import assignment_bot, play_bots, random_bot
from cardkit.playing_cards import SUIT_NAMES, full_deck
from cardkit.views import EightsTable, tournament
from cardkit.views.eights import table as widget
from tests.students import define


def marked(table, name):
    return {label for label, control in table._controls.items() if name in control._dom_classes}


def next_press(game):
    """The button that the assignment's bot would press."""
    if game.due == "name":
        return SUIT_NAMES[eights.choose_suit(game.hands[0])].capitalize()
    choice = eights.choose_card(game.hands[0], game.top, game.suit)
    return choice.name if choice else "Draw"


@pytest.mark.parametrize("seed", [0, 4, 6, 14])
def test_a_whole_game_with_double_clicks_and_then_every_button(seed):
    table = EightsTable(seed=seed)
    while not (game := table._session.game).over:
        if game.due != "name":
            assert marked(table, "ck-playable") == {one.name for one in game.playable}
        assert ("Clubs" in marked(table, "ck-away")) == (game.due != "name")
        label = next_press(game)
        table.press(*[label] * (1 if label == "Draw" else 2))
    assert game.moves == play_bots(seed).moves
    end = repr(table)
    assert all(str(one) in end for hand in game.hands for one in hand)
    table.press(*(label for label in table._controls if label != "New game"))
    assert repr(table) == end
    table.press("New game")
    assert table._session.game.hands == eights.Game(seed + 1).hands


def test_a_refusal_gives_its_reason_and_costs_nothing():
    table = EightsTable(seed=14)
    for label, reason in [
        ("QH", "♡Q does not fit. It must be a spade, a king or an eight."),
        ("Draw", "Nobody draws while a card fits"),
        ("Hearts", "Only an eight names a suit."),
    ]:
        table.press(label)
        assert reason in repr(table) and table._session.game.moves == []
    table.press("8c", "4S")
    assert "The eight needs a suit first." in repr(table)


def test_hidden_cards_stay_hidden_until_the_question_mark():
    table = EightsTable(seed=3)
    table.press("KS", "KH")
    game = table._session.game
    hidden = [str(one) for one in [*sum(game.hands[1:], []), *game.stock]]
    shown = "".join([repr(table), table._picture.value, table._log.value, table._as_still()])
    assert "drew 5 cards" in shown and not [name for name in hidden if name in shown]
    table.press("?")
    assert all(str(one) in repr(table) for one in game.hands[1])
    assert table._session.game.moves == game.moves


def test_in_a_kernel_the_bots_move_one_at_a_time_and_a_new_game_ends_that(monkeypatch):
    monkeypatch.setattr(widget, "_SECONDS", dict.fromkeys(widget._SECONDS, 0))
    monkeypatch.setattr(widget, "_AFTER_A_CLICK", 0)

    async def play():
        table, seen = EightsTable(seed=14), set()
        table._controls["four of spades"].click()
        table._controls["eight of clubs"].click()
        assert "Wait for your turn." in repr(table)
        while not table._session.yours:
            seen.add(len(table._session.game.moves))
            await asyncio.sleep(0)
        assert seen == set(range(1, len(table._session.game.moves))) and len(seen) >= 3
        table._controls["eight of clubs"].click()
        table._controls["Clubs"].click()
        table._controls["New game"].click()
        await asyncio.sleep(0.01)
        assert table._session.game.moves == [] and not table._fault

    asyncio.run(play())


def test_a_students_rule_marks_the_cards_and_its_slip_is_named():
    rule = define("def is_playable(c, top, suit): return c.suit == suit", "is_playable")
    table = EightsTable(is_playable=rule, seed=14)
    assert marked(table, "ck-playable") == {"four of spades"}
    assert 'is_playable(♣8, ♠K, "S")` returned `False`, and the rules say `True`' in repr(table)
    table.press("8C")
    assert table._session.game.top == card("8C")


def test_a_students_choices_move_the_opponents():
    own = define("""
        from cardkit.eights import is_playable
        def choose_card(hand, top, suit):
            print("<b>thinking")
            return ([None] + [c for c in hand if is_playable(c, top, suit)])[-1]
        def choose_suit(hand):
            return "S"
    """)
    table = EightsTable(choose_card=own["choose_card"], choose_suit=own["choose_suit"], seed=3)
    table.press("KS")
    assert "Player 2 named spades." in repr(table)
    assert "Printed: &lt;b&gt;thinking" in table._log.value


@pytest.mark.parametrize(
    ("option", "body", "words"),
    [
        ("choose_card", "pass", "returned `None`"),
        ("choose_card", "return given[1]", "is not in the hand"),
        ("choose_card", "while True: pass", "was stopped"),
        ("choose_suit", "return 'spades'", "is not a suit"),
        ("bots", "1 / 0", "divides by zero"),
    ],
)
def test_an_opponents_foul_is_shown_and_the_game_can_go_on(option, body, words):
    table = EightsTable(seed=3, **{option: define(f"def own(*given):\n  {body}", "own")})
    table.press("KS")
    assert words in repr(table) and "Next" not in marked(table, "ck-away")
    stuck = len(table._session.game.moves)
    table.press("Next")
    assert len(table._session.game.moves) > stuck


@pytest.mark.parametrize("seat", range(4))
def test_a_bot_takes_any_seat(seat):
    own = define("seats = set()\ndef bot(v):\n  seats.add(v.seat)\n  return v.playable[0]")
    table = EightsTable(bots={seat: own["bot"]}, seed=14)
    table.press("End" if seat == 0 else "4S")
    assert own["seats"] == {seat}


def test_a_watched_game_goes_back_and_forth_over_the_same_moves():
    table = EightsTable(bots=[random_bot] * 4, seed=1)
    table.press("Next", "Next", "Next")
    third = repr(table)
    table.press("Run")
    end = repr(table)
    table.press("Start", "Back", "Next", "Next", "Next", "Next", "Back")
    assert repr(table) == third and "Game over." in end
    table.press("End")
    assert repr(table) == end


def test_the_house_rule_asks_for_a_suit_first():
    deck = sorted(full_deck())[4:]
    table = EightsTable(deck=deck, first_eight="name")
    assert "Name a suit." in repr(table)
    table.press("Clubs")
    assert "Your turn." in repr(table)


@pytest.mark.parametrize(
    "options",
    [{"bots": [assignment_bot]}, {"bots": {4: assignment_bot}}, {"choose_card": 1}],
)
def test_bad_options_are_refused(options):
    with pytest.raises(UsageError, match="name alone"):
        EightsTable(**options)


def test_a_tournament_reports_and_replays_a_forfeit():
    bot = define("def bot(view):\n  return view.playable[1 if view.seat == 3 else 0]", "bot")
    results = tournament({"<i>$x^$": bot}, games=18, seed=1)
    number = results.forfeited()[0]
    assert results.message.startswith("20 games.") and f"replay({number})" in results.message
    assert "<i>" not in "".join(block.html for block in results._blocks())
    assert results.plot_history().still()["image/png"]
    table = results.replay(number)
    assert "forfeits" in repr(table) and "bot, line 2" in repr(table)
    assert "<i>" not in table._picture.value + table._log.value
    table.press("New game", "End")
    assert table._session.game.moves == list(results._records[number - 1].moves)
    with pytest.raises(UsageError, match="from 1 to 20"):
        results.replay(0)


def test_an_interrupt_keeps_the_whole_deals():
    source = """
        calls = []
        def bot(view):
            calls.extend([1] * (not view.moves))
            if len(calls) == 4:
                raise KeyboardInterrupt
            return view.playable[0]
    """
    results = tournament(define(source, "bot"), games=400, seed=1)
    assert results.message.startswith("Stopped after 12 of 400 games.")
    assert len(results._records) == 12
