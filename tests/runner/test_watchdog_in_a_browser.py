"""What the watchdog keeps of a stopped call where freeing a long chain would end Python."""

import gc
import sys

from cardkit.runner import QUICK, run, watchdog
from tests.students import define

SOURCE = """
class Link:
    def __init__(self, rest): self.rest = rest
def idle():
    while True: pass
def growing():
    head = None
    while True: head = Link(head)
"""


def test_only_the_stopped_calls_own_nodes_are_looked_at_and_kept(monkeypatch):
    names = define(SOURCE)
    monkeypatch.setattr(watchdog, "_never_freed", kept := [])
    gc.disable()
    try:
        earlier = [names["Link"](None) for _ in range(1000)]
        with monkeypatch.context() as browser:
            browser.setattr(sys, "platform", "emscripten")
            assert run(names["idle"], budget=QUICK).endless and kept == []
            assert run(names["growing"], budget=QUICK).endless
    finally:
        gc.enable()
    assert len(kept) == 1 and earlier[0] not in kept[0]
