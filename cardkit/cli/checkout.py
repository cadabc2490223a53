"""In the top folder of a checkout, run its code and not the installed copy, which may be older."""

import os
import signal
import subprocess
import sys
from pathlib import Path

_PACKAGE = Path(__file__).parents[1]


def prefer_checkout(arguments: list[str]) -> None:
    """Return only if this is the code to run. The kernels that it starts import the same code.

    A hand-in can hold a whole checkout, so only the one whose .venv this is will do. `build`
    takes any, since it runs the folder's notebooks anyway.
    """
    package, venv = Path("cardkit"), Path(".venv")
    if not (Path("pyproject.toml").is_file() and (package / "__main__.py").is_file()):
        return
    running = package.samefile(_PACKAGE)
    if not (running or arguments[:1] == ["build"] or (venv.exists() and venv.samefile(sys.prefix))):
        return
    paths = [str(Path.cwd()), os.environ.get("PYTHONPATH", "")]
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, paths))
    if running:
        return
    command = [sys.executable, "-m", "cardkit", *arguments]
    if sys.platform == "win32":  # There, exec would hand the console back to the shell at once.
        signal.signal(signal.SIGINT, lambda *_: None)
        sys.exit(subprocess.call(command))
    os.execv(sys.executable, command)
