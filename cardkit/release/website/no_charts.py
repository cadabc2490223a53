"""Stand in for pyplot where matplotlib could not be loaded, so that only the charts are lost."""

import sys
from collections.abc import Iterator
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType
from typing import Any

_NO_CHART = (
    "There is no chart, because matplotlib could not be loaded. Your code is not at fault.\n"
    "Check your connection, and run the cell again. Everything else works without it."
)
_NAMES = ("matplotlib", "matplotlib.pyplot")


class _Anything:
    """A function, figure or pair of axes that draws nothing, and says so once a cell."""

    told = False

    def __call__(self, *_: object, **__: object) -> "_Anything":
        if not self.told:
            self.told = True
            print(_NO_CHART)
        return self

    def __getattr__(self, name: str) -> "_Anything":
        if name.startswith("_"):
            raise AttributeError(name)
        return self

    def __getitem__(self, _: object) -> "_Anything":
        return self

    def __setitem__(self, *_: object) -> None:
        pass

    def __iter__(self) -> Iterator["_Anything"]:
        return iter((self, self))  # As in `figure, axes = plt.subplots()`.

    def _ipython_display_(self) -> None:
        pass


_ANYTHING = _Anything()


class _StandIn(ModuleType):
    """A notebook keeps its `plt`, so this hands over to the real module once there is one."""

    __path__: list[str] = []  # Any other part of matplotlib is still not found.

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        module = import_module(self.__name__)
        return _ANYTHING if isinstance(module, _StandIn) else getattr(module, name)


def stand_in_if_missing() -> None:
    """Call this before each cell, after any attempt to load matplotlib."""
    _ANYTHING.told = False
    for name in _NAMES:
        if isinstance(sys.modules.get(name), _StandIn):
            del sys.modules[name]
    if find_spec("matplotlib") is None:
        sys.modules.update({name: _StandIn(name) for name in _NAMES})
        vars(sys.modules["matplotlib"])["pyplot"] = sys.modules["matplotlib.pyplot"]
