"""What the web edition's kernel does as it starts, and before each cell."""

import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from typing import Any

from IPython import get_ipython

from cardkit.runner.kernel import PAGE
from cardkit.runner.shared_state import current_folder
from cardkit.student.work_folder import PROGRESS, create_progress_file, home

# The kernel fetches a library when a cell imports it. These names need one without saying so.
NEEDS_A_LIBRARY = {
    "matplotlib": re.compile(
        r"matplotlib|plt\.|plot_|ShuffleLab|DealerPanel|tournament|HandInForm|blackjack(\.py|_program)"
    ),
    "numpy": re.compile(r"simulate_fast|DealerPanel"),
    "pytest": re.compile(r"pytest"),
}
_DRIVE = Path("/drive")

_NO_CHART = (
    "There is no chart, because matplotlib could not be loaded. Your code is not at fault.\n"
    "Check your connection, and run the cell again. Everything else works without it."
)
_NAMES = ("matplotlib", "matplotlib.pyplot")


def start() -> None:
    """Make the browser's files a work folder, and fetch libraries when needed."""
    shell: Any = get_ipython()
    shell.kernel.lite_transform_manager.line_transforms.append(fetch_libraries)
    shell.Completer.use_jedi = False  # `build.py` leaves it out.
    shell.extension_manager.load_extension("cardkit")

    def note_the_folder() -> None:
        """The kernel moves to its notebook's folder only after it has started."""
        shell.starting_dir = str(Path.cwd())
        shell.events.unregister("pre_execute", note_the_folder)

    shell.events.register("pre_execute", note_the_folder)
    shell.events.register("pre_execute", _forget_the_listing)
    PAGE.saves_progress_at_once = False
    shell.events.register("post_run_cell", _save_progress)
    if _DRIVE.is_dir():  # Without a service worker there is none, and the page says so.
        create_progress_file(_DRIVE)


def _forget_the_listing() -> None:
    """A folder's time does not change here, so `import` would never notice a student's new file."""
    sys.path_importer_cache.pop(current_folder(), None)


def _save_progress(_: object) -> None:
    if warning := PROGRESS.save(home()):
        print(warning)


async def fetch_libraries(lines: list[str]) -> list[str]:
    """Load what a cell is going to need. Python cannot wait for a download once it runs."""
    import pyodide_js

    for library, names in NEEDS_A_LIBRARY.items():
        if names.search("".join(lines)) and not hasattr(pyodide_js.loadedPackages, library):
            with suppress(Exception):  # The cell goes on, and says what is missing if it matters.
                await pyodide_js.loadPackage(library)
    stand_in_if_missing()
    return lines


# ------------------------------------------------ a stand-in for pyplot, if it could not be loaded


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
