"""What the web edition's kernel does as it starts, and before each cell."""

import re
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from IPython import get_ipython

from cardkit.course.progress_file import create_progress_file
from cardkit.publishing.website.no_charts import stand_in_if_missing

# The kernel fetches a library when a cell imports it. These names need one without saying so.
NEEDS_A_LIBRARY = {
    "matplotlib": re.compile(
        r"matplotlib|plt\.|plot_|ShuffleLab|DealerPanel|tournament|HandInForm"
    ),
    "numpy": re.compile(r"simulate_fast|DealerPanel"),
}
_DRIVE = Path("/drive")
# The page keeps all that is printed, and an endless loop would fill the memory within a minute.
_MAX_WRITES, _MAX_CHARACTERS = 20_000, 2_000_000


class _TooMuchOutput(BaseException):
    """Like an interrupt, it gets past `except Exception`."""

    def _render_traceback_(self) -> list[str]:
        return ["This cell printed so much that it was stopped. Does a loop go on for ever?"]


class _OutputLimit:
    """Wraps a stream's `write`, and stops a cell that prints too much."""

    def __init__(self, stream: Any) -> None:
        self._write, stream.write = stream.write, self.write
        self.reset()

    def reset(self, *_: object) -> None:
        self._writes = self._characters = 0

    def write(self, text: str) -> None:
        self._writes += 1
        self._characters += len(text)
        if self._writes > _MAX_WRITES or self._characters > _MAX_CHARACTERS:
            raise _TooMuchOutput
        self._write(text)


def start() -> None:
    """Make the browser's files a work folder, limit printing, and fetch libraries when needed."""
    shell: Any = get_ipython()
    shell.kernel.lite_transform_manager.line_transforms.append(fetch_libraries)
    kernel = sys.modules["pyodide_kernel"]
    for limit in map(_OutputLimit, (kernel.stdout_stream, kernel.stderr_stream)):
        shell.events.register("pre_execute", limit.reset)
    if _DRIVE.is_dir():  # Without a service worker there is none, and the page says so.
        create_progress_file(_DRIVE)


async def fetch_libraries(lines: list[str]) -> list[str]:
    """Load what a cell is going to need. Python cannot wait for a download once it runs."""
    import pyodide_js

    for library, names in NEEDS_A_LIBRARY.items():
        if names.search("".join(lines)) and not hasattr(pyodide_js.loadedPackages, library):
            with suppress(Exception):  # The cell goes on, and says what is missing if it matters.
                await pyodide_js.loadPackage(library)
    stand_in_if_missing()
    return lines
