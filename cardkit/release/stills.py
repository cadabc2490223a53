"""Store widgets as their still pictures. A stored widget is an error once its kernel is gone."""

from typing import Any

WIDGET = "application/vnd.jupyter.widget-view+json"


def keep_stills(notebook: dict[str, Any]) -> None:
    """Drop the live form of each output that has a still one."""
    for cell in notebook.get("cells", ()):
        for output in cell.get("outputs", ()):
            if {"text/html", "image/png"} & output.get("data", {}).keys():
                output["data"].pop(WIDGET, None)
