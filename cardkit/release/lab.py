"""Start JupyterLab on a work folder."""

import json
import os
import secrets
import tempfile
from pathlib import Path
from typing import Any

from jupyterlab.labapp import LabApp

from cardkit.release.kernel import OWN_KERNEL_FIRST
from cardkit.release.lab_settings import SETTINGS

# The first is for the demos and the second for the web edition. Neither is of use to a student.
_DISABLED = ["@voila-dashboards/jupyterlab-preview", "@jupyterlite/pyodide-kernel-extension"]
_FILES = {
    "overrides.json": SETTINGS,
    "page_config.json": {"disabledExtensions": dict.fromkeys(_DISABLED, True)},
}


def open_lab(folder: Path, notebook: str, port: int | None, browser: bool) -> None:
    """Serve the folder on loopback, behind a token, until Ctrl-C."""
    options = {
        "ServerApp.ip": "127.0.0.1",
        "ServerApp.root_dir": folder.resolve(),
        "ServerApp.kernel_spec_manager_class": OWN_KERNEL_FIRST,
        "ServerApp.answer_yes": True,
        "ServerApp.log_level": "ERROR",
        "ServerApp.open_browser": browser,
        "LabApp.open_browser": browser,
        "LabApp.default_url": f"/lab/tree/{notebook}",
        "LabApp.extension_manager": "readonly",
        "LabApp.check_for_updates_class": "jupyterlab.NeverCheckForUpdate",
    }
    if port is not None:
        options |= {"ServerApp.port": port, "ServerApp.port_retries": 0}
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options["ServerApp.allow_root"] = True
    app: Any = LabApp
    with tempfile.TemporaryDirectory(prefix="cardkit-") as settings:
        for name, contents in _FILES.items():
            (Path(settings) / name).write_text(json.dumps(contents), encoding="utf-8")
        options["LabApp.app_settings_dir"] = settings
        server = app.initialize_server([f"--{name}={value}" for name, value in options.items()])
        if not server.identity_provider.token:  # The user's own Jupyter settings turned it off.
            server.identity_provider.token = secrets.token_hex(24)
            server.identity_provider.token_generated = True
        server.start()
