"""What the web edition's kernel does as it starts, and before each cell."""

import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from IPython import get_ipython

from cardkit.release.website.no_charts import stand_in_if_missing
from cardkit.student.work_folder import create_progress_file

# The kernel fetches a library when a cell imports it. These names need one without saying so.
NEEDS_A_LIBRARY = {
    "matplotlib": re.compile(
        r"matplotlib|plt\.|plot_|ShuffleLab|DealerPanel|tournament|HandInForm"
    ),
    "numpy": re.compile(r"simulate_fast|DealerPanel"),
}
_DRIVE = Path("/drive")


def start() -> None:
    """Make the browser's files a work folder, and fetch libraries when needed."""
    shell: Any = get_ipython()
    shell.kernel.lite_transform_manager.line_transforms.append(fetch_libraries)
    shell.extension_manager.load_extension("cardkit")

    def note_the_folder() -> None:
        """The kernel moves to its notebook's folder only after it has started."""
        shell.starting_dir = str(Path.cwd())
        shell.events.unregister("pre_execute", note_the_folder)

    shell.events.register("pre_execute", note_the_folder)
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
