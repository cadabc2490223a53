"""Start JupyterLab on a work folder."""

import json
import os
import secrets
import tempfile
from pathlib import Path
from typing import Any

from cardkit.classroom import stills

# With the focus on a button, JupyterLab's one-key shortcuts are still live: 1 would turn the
# table's cell into a heading, and x would cut it. A more specific, empty shortcut wins over each.
_KEYS = [*([key] for key in "123456ABCMRVXYZ"), *([key, key] for key in "DI0"), ["Shift M"]]
_IN_A_WIDGET = ".jp-Notebook .jp-OutputArea .jupyter-widgets.ck-widget .ck-row :focus"
_SETTINGS = {
    "@jupyterlab/apputils-extension:notification": {"fetchNews": "false"},
    "@jupyterlab/shortcuts-extension:shortcuts": {
        "shortcuts": [{"command": "", "keys": keys, "selector": _IN_A_WIDGET} for keys in _KEYS]
    },
}


def open_lab(folder: Path, notebook: str, port: int | None, browser: bool) -> None:
    """Serve the folder on loopback, behind a token, until Ctrl-C."""
    with tempfile.TemporaryDirectory(prefix="cardkit-") as settings:
        (Path(settings) / "overrides.json").write_text(json.dumps(_SETTINGS), encoding="utf-8")
        _serve(folder, notebook, port, browser, settings)


def _serve(folder: Path, notebook: str, port: int | None, browser: bool, settings: str) -> None:
    # This Python has cardkit, so its kernel must win over one of the same name elsewhere.
    os.environ["JUPYTER_PREFER_ENV_PATH"] = "1"
    from jupyterlab.labapp import LabApp  # Slow to load, and no other command needs it.

    options = {
        "ServerApp.ip": "127.0.0.1",
        "ServerApp.root_dir": folder.resolve(),
        "ServerApp.answer_yes": True,
        "ServerApp.log_level": "ERROR",
        "ServerApp.open_browser": browser,
        "LabApp.open_browser": browser,
        "LabApp.default_url": f"/lab/tree/{notebook}",
        "LabApp.app_settings_dir": settings,
        "LabApp.extension_manager": "readonly",
        "LabApp.check_for_updates_class": "jupyterlab.NeverCheckForUpdate",
    }
    if port is not None:
        options |= {"ServerApp.port": port, "ServerApp.port_retries": 0}
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options["ServerApp.allow_root"] = True
    app: Any = LabApp
    server = app.initialize_server([f"--{name}={value}" for name, value in options.items()])
    if not server.identity_provider.token:  # The user's own Jupyter settings have turned it off.
        server.identity_provider.token = secrets.token_hex(24)
        server.identity_provider.token_generated = True
    server.contents_manager.register_pre_save_hook(stills.before_saving)
    server.start()
