"""Stand-ins for a wrong method that fit most designs of deck, so that the others can be tried."""

import copy
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import pairwise
from typing import Any

from cardkit.playing_cards import full_deck
from cardkit.runner.chains import Camera, fields
from cardkit.views.blackjack.any_deck import construct_method


def completing(answer: Any) -> Callable[[Any], None]:
    """Return a method that calls the student's own, and then puts the 52 cards in its chain."""

    def construct_deck(deck: Any) -> None:
        getattr(answer, construct_method(answer))(deck)
        camera = Camera()
        photo = camera.photo({"deck": deck})
        chain = max(map(photo.chain, photo.pointers.values()), key=len, default=[])
        old = [camera.nodes[number] for number in chain]
        if len(old) < 2:
            return
        found = fields(old[0]) or {}
        link = next(name for name, value in found.items() if value is old[1])
        held = next(name for name, value in found.items() if name != link and value is not None)
        cards = full_deck()
        nodes = [*old, *(copy.copy(old[0]) for _ in cards[len(old) :])][: len(cards)]
        for card, (node, following) in zip(cards, pairwise([*nodes, None]), strict=True):
            setattr(node, held, card)
            setattr(node, link, following)
        for name, value in (fields(deck) or {}).items():
            if value is old[-1]:
                setattr(deck, name, nodes[-1])
            elif type(value) is int and value == len(old):
                setattr(deck, name, len(cards))

    return construct_deck


def dealing_a_copy(answer: type) -> Callable[[Any], Iterator[Any]]:
    """Return an `__iter__` that needs no knowledge of how the deck keeps its cards."""

    def cards(deck: Any) -> Iterator[Any]:
        twin = copy.deepcopy(deck)
        with suppress(Exception):
            while (card := twin.deal()) is not None:
                yield card

    return cards
