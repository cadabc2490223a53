"""Serve the demos with Voila. The page's template and its layout are in voila/."""

import os
import secrets
import webbrowser
from pathlib import Path

from voila.app import Voila

from cardkit.course.catalogue import DEMOS_NOTEBOOK, MATERIAL
from cardkit.publishing.build import read_notebook
from cardkit.publishing.kernel import OWN_KERNEL_FIRST
from cardkit.usage import UsageError

# A cell with this tag plays a demo for the tests. The projector has no use for it.
_REHEARSAL = "rehearsal"


class _Server(Voila):  # type: ignore[misc]
    with_browser = True

    def launch_browser(self) -> None:
        """Voila calls this once it listens. Its own version leaves out the token."""
        address = f"{self.connection_url}?token={self.token}"
        print(f"The demos are at {address}")
        print("Keep this window open, and press Ctrl-C here to stop.", flush=True)
        if self.with_browser:
            webbrowser.open(address)

    def exit(self, exit_status: int = 0) -> None:
        """Voila calls this if it finds no port."""
        self.stop()
        raise UsageError(f"Port {self.port} is in use, or not allowed. Give another with --port.")


def open_projector(notebook: Path | None, port: int | None, browser: bool) -> None:
    """Serve the notebook's outputs on loopback, behind a token, until Ctrl-C."""
    notebook = notebook or MATERIAL / DEMOS_NOTEBOOK
    if not notebook.is_file():
        raise UsageError(f"There is no notebook {notebook}. Name none to get the kit's demos.")
    read_notebook(notebook)
    if not notebook.read_bytes().lstrip().startswith(b"{"):
        raise UsageError(f"Voila cannot read {notebook.name}. Save it as UTF-8, without a BOM.")
    places = [str(Path(__file__).parent), os.environ.get("JUPYTER_PATH", "")]
    os.environ["JUPYTER_PATH"] = os.pathsep.join(filter(None, places))
    options: dict[str, object] = {
        "Voila.ip": "127.0.0.1",
        "Voila.open_browser": True,
        "VoilaConfiguration.kernel_spec_manager_class": OWN_KERNEL_FIRST,
        "VoilaConfiguration.template": "cardkit",
        "VoilaConfiguration.theme": "light",
        "VoilaConfiguration.show_tracebacks": True,
        "VoilaExecutor.skip_cells_with_tag": _REHEARSAL,
    }
    if port is not None:
        options |= {"Voila.port": port, "Voila.port_retries": 0}
    server = _Server()
    server.initialize([str(notebook.resolve()), *(f"--{k}={v}" for k, v in options.items())])
    server.token, server.with_browser = secrets.token_hex(24), browser
    server.tornado_settings = {
        "ws_ping_interval": 0,  # Loopback needs none, and Tornado warns about the default.
        # The only POST is a closing page's, to end its kernel. Voila gives it no XSRF cookie.
        "disable_check_xsrf": True,
    }
    server.log.addFilter(lambda record: False)  # A notebook's errors are shown on the page.
    server.start()
