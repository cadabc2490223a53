"""A Jupyter Server extension that does on a JupyterHub what `cardkit lab` does on a laptop."""

from pathlib import Path
from typing import Any

from cardkit.publishing import stills, workspace


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: Any) -> None:
    """Add what the student's folder lacks, and have widgets saved as still pictures."""
    server.contents_manager.register_pre_save_hook(stills.before_saving)
    workspace.copy_course(Path(server.root_dir) / "cardkit-course")
