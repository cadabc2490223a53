import asyncio
import random
import statistics

import pytest

from cardkit.blackjack import CardDeck, exact_odds, format_results, simulate, simulate_fast
from cardkit.views import DealerPanel
from cardkit.views.blackjack import charts
from tests.students import define, sample_answer


def test_a_hand_is_dealt_a_card_at_a_time():
    panel, said = DealerPanel(seed=36), []
    for _ in range(7):
        panel.press("Deal a card")
        said.append(repr(panel).partition("\n")[0])
    assert said == [
        "The queen of spades makes 10. She draws again.",
        "She stands on 19. The nine of clubs makes 19.",
        "The ace of hearts makes 11, with an ace as 11. She draws again.",
        "The three of spades makes 14, with an ace as 11. She draws again.",
        "The two of clubs makes 16, with an ace as 11. She draws again.",
        "The queen of clubs makes 16, with an ace as 1. She draws again.",
        "Bust with 24. The eight of clubs makes 24, with an ace as 1.",
    ]


def test_the_table_and_the_chart_show_what_simulate_counts():
    panel, counts = DealerPanel(seed=2), simulate(CardDeck(2), 1000)
    panel.press("1,000")
    assert format_results(counts, exact_odds()) in repr(panel)
    assert f"bust: (22, {counts[22] / 10:g})" in repr(panel)
    panel.press("1 million")
    assert "1,000,000 hands with the kit's fast dealer" in repr(panel)


def test_the_students_code_deals_and_a_wrong_dealer_gives_a_wrong_chart():
    state = random.getstate()
    text = repr(
        DealerPanel(
            sample_answer("CardDeck", "right"), play=sample_answer("play_dealer", "draws-on-17")
        )
    )
    assert "100 hands with your deck and dealer." in text and "stands: (17, 0)" in text
    assert random.getstate() == state


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"deck": sample_answer("CardDeck", "deals-the-node")}, "Your deck is not ready yet."),
        (
            {"deck": sample_answer("CardDeck", "dealt-never-come-back")},
            "Does `shuffle` take the dealt ones back?",
        ),
        ({"play": define("def f(deck): pass", "f")}, "It dealt no cards, and returned `None`."),
        ({"play": define("def f(deck):\n while True: pass", "f")}, "did not finish"),
    ],
)
def test_a_mishap_is_told_in_place(options, words):
    panel = DealerPanel(**options, seed=1)
    panel.press("Deal a card", "100")
    assert words in repr(panel) and "gone wrong" not in repr(panel)


def test_stop_is_heard_during_a_run_and_keeps_the_hands_so_far():
    async def click_and_stop():
        panel = DealerPanel(seed=1)
        panel._controls["100 million"].click()
        while panel._tally.played < 1000:
            await asyncio.sleep(0)
        panel._controls["Stop"].click()
        stopped = repr(panel)
        await asyncio.sleep(0.05)
        return stopped, repr(panel)

    stopped, later = asyncio.run(click_and_stop())
    assert "Stopped after 1,000 hands with the kit's fast dealer" in stopped and later == stopped


def test_the_usual_gap_is_what_a_right_dealer_averages():
    gaps = [charts.largest_gap(simulate_fast(2500, seed)) for seed in range(400)]
    assert statistics.fmean(gaps) * 50 == pytest.approx(charts._USUAL_GAP, rel=0.06)
