"""What the web edition's kernel does as it starts, and before each cell."""

import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from IPython import get_ipython

from cardkit.course.record import start_record

# The kernel fetches a library when a cell imports it. These names need one without saying so.
NEEDS_A_LIBRARY = {
    "matplotlib": re.compile(r"plot_|ShuffleLab|DealerPanel|tournament|HandInForm"),
    "numpy": re.compile(r"simulate_fast|DealerPanel"),
}
_DRIVE = Path("/drive")


def start() -> None:
    """Make the browser's files a work folder, and have libraries fetched when they are needed."""
    shell: Any = get_ipython()
    shell.kernel.lite_transform_manager.line_transforms.append(fetch_libraries)
    if _DRIVE.is_dir():  # Without a service worker there is none, and the page says so.
        start_record(_DRIVE)


async def fetch_libraries(lines: list[str]) -> list[str]:
    """Load what a cell is going to need. Python cannot wait for a download once it runs."""
    import pyodide_js

    for library, names in NEEDS_A_LIBRARY.items():
        if names.search("".join(lines)) and not hasattr(pyodide_js.loadedPackages, library):
            with suppress(Exception):  # The cell goes on, and says what is missing if it matters.
                await pyodide_js.loadPackage(library)
    return lines
