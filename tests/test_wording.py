from cardkit import cards
from cardkit.common.wording import counted, listed


def test_only_one_is_singular():
    assert [counted(n, "hand") for n in (0, 1, 2500)] == ["0 hands", "1 hand", "2,500 hands"]


def test_the_last_two_of_a_list_are_linked_by_a_word():
    lists = [listed(cards("AS 2S 3S")[:size], "or") for size in (1, 2, 3)]
    assert lists == ["♠A", "♠A or ♠2", "♠A, ♠2 or ♠3"]
