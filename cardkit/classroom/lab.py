"""Start JupyterLab on a work folder."""

import os
import secrets
from pathlib import Path

from cardkit.classroom import stills

_SETTINGS = Path(__file__).parent / "lab_settings"


def open_lab(folder: Path, notebook: str, port: int | None, browser: bool) -> None:
    """Serve the folder on loopback, behind a token, until Ctrl-C."""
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
        "LabApp.app_settings_dir": _SETTINGS,
        "LabApp.extension_manager": "readonly",
        "LabApp.check_for_updates_class": "jupyterlab.NeverCheckForUpdate",
    }
    if port is not None:
        options |= {"ServerApp.port": port, "ServerApp.port_retries": 0}
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options["ServerApp.allow_root"] = True
    server = LabApp.initialize_server([f"--{name}={value}" for name, value in options.items()])
    if not server.identity_provider.token:  # The user's own Jupyter settings have turned it off.
        server.identity_provider.token = secrets.token_hex(24)
        server.identity_provider.token_generated = True
    server.contents_manager.register_pre_save_hook(stills.before_saving)
    server.start()
