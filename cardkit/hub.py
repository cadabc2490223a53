"""A Jupyter Server extension that gives each student on a JupyterHub a work folder."""

from pathlib import Path
from typing import Any

from cardkit.publishing import workspace


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: Any) -> None:
    """Add what the student's folder lacks."""
    workspace.copy_course(Path(server.root_dir) / "cardkit-course")
