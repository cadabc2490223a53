"""Serve the demos, or a lesson's slides, with Voila. Each page's template is in voila/."""

import ast
import os
import secrets
import webbrowser
from collections.abc import Callable, Mapping
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from jupyter_server.services.kernels.handlers import KernelActionHandler
from nbformat import NotebookNode, v4
from voila.app import Voila

from cardkit.catalogue.courses import DEMOS_NOTEBOOK, MATERIAL
from cardkit.common.notebooks import code_sources
from cardkit.common.usage import UsageError
from cardkit.release.build import read_notebook
from cardkit.release.jupyter import OWN_KERNEL_FIRST
from cardkit.release.slides import as_slides, statements

_PARTS = ("notebooks", "exercises", "solutions")
_DEMOS = {
    "VoilaConfiguration.template": "cardkit",
    "VoilaExecutor.skip_cells_with_tag": "rehearsal",  # Such a cell plays a demo for the tests.
}
_SLIDES = {
    "VoilaConfiguration.template": "cardkit-slides",
    "VoilaConfiguration.allow_template_override": "NO",
    "VoilaConfiguration.allow_theme_override": "NO",  # The page changes its theme by itself.
}


class _Server(Voila):  # type: ignore[misc]
    with_browser = True
    showing = "demos"

    def launch_browser(self) -> None:
        """Voila calls this once it listens. Its own version leaves out the token."""
        address = f"{self.connection_url}?token={self.token}"
        print(f"The {self.showing} are at {address}")
        print("Keep this window open, and press Ctrl-C here to stop.", flush=True)
        if self.with_browser:
            webbrowser.open(address)

    def init_handlers(self) -> list[Any]:
        """The slides run their own cells, and can stop one. Voila lets a page do neither."""
        handlers: list[Any] = super().init_handlers()
        if self.showing != "slides":
            return handlers
        self.kernel_manager.allowed_message_types += ["execute_request", "input_reply"]
        interrupt = r"/api/kernels/(?P<kernel_id>[\w-]+)/(?P<action>interrupt)"
        return [(interrupt, KernelActionHandler), *handlers]

    def exit(self, exit_status: int = 0) -> None:
        """Voila calls this if it finds no port."""
        self.stop()
        raise UsageError(f"Port {self.port} is in use, or not allowed. Give another with --port.")


def open_projector(
    lesson: Path | None,
    port: int | None,
    browser: bool,
    home: Path = MATERIAL,
    refresh: Callable[[], None] = lambda: None,
) -> None:
    """Serve the demos or a notebook's slides on loopback, behind a token, until Ctrl-C.

    `refresh` brings the course in `home` up to date, before a page is loaded.
    """
    notebook = find_lesson(lesson, home).resolve()
    is_projector = shows_a_projector(read_notebook(notebook))
    if notebook.suffix != ".ipynb":
        raise UsageError(f"Voila cannot read {notebook.name}. Its name must end in .ipynb.")
    if not notebook.read_bytes().lstrip().startswith(b"{"):
        raise UsageError(f"Voila cannot read {notebook.name}. Save it as UTF-8, without a BOM.")

    def latest() -> NotebookNode:
        try:
            refresh()
            return read_notebook(notebook)
        except UsageError as error:
            return NotebookNode(cells=[v4.new_code_cell(f"print({str(error)!r})")])

    if is_projector:
        server = _server(notebook, _DEMOS, port, browser)
        server.voila_configuration.prelaunch_hook = lambda _, notebook, cwd: NotebookNode(
            notebook, cells=latest().cells
        )
        server.start()
        return
    server = _server(notebook, _SLIDES, port, browser)
    server.showing = "slides"
    # Anyone else's notebook runs in its own folder, where its data and its exercises are.
    is_the_kits = notebook.parent.parent == MATERIAL.resolve() and notebook.parent.name in _PARTS
    is_staged = home != MATERIAL and notebook.is_relative_to(home.resolve())
    with TemporaryDirectory(prefix="cardkit-slides-", ignore_cleanup_errors=True) as folder:
        page = {
            "scratch": folder if is_the_kits else "",
            # An edition's lessons are in another temporary folder each time.
            "lesson": str(Path.cwd() / notebook.name if is_staged else notebook),
            "editor": files("cardkit").joinpath("views/static/editor.js").read_text("utf-8"),
        }

        def prepare(_: object, notebook: NotebookNode, cwd: str) -> NotebookNode:
            notebook.cells, notebook.metadata.page = as_slides(latest()).cells, page
            return notebook

        server.voila_configuration.prelaunch_hook = prepare
        server.start()


def _server(notebook: Path, page: Mapping[str, object], port: int | None, browser: bool) -> _Server:
    places = [str(Path(__file__).parent), os.environ.get("JUPYTER_PATH", "")]
    os.environ["JUPYTER_PATH"] = os.pathsep.join(filter(None, places))
    options: dict[str, object] = {
        "Voila.ip": "127.0.0.1",
        "Voila.open_browser": True,
        "VoilaConfiguration.kernel_spec_manager_class": OWN_KERNEL_FIRST,
        "VoilaConfiguration.extension_denylist": "@jupyterlite/pyodide-kernel-extension",
        "VoilaConfiguration.theme": "light",
        "VoilaConfiguration.show_tracebacks": True,
        **page,
    }
    if port is not None:
        options |= {"Voila.port": port, "Voila.port_retries": 0}
    server = _Server()
    server.initialize([str(notebook), *(f"--{k}={v}" for k, v in options.items())])
    server.token, server.with_browser = secrets.token_hex(24), browser
    server.tornado_settings = {
        "ws_ping_interval": 0,  # Loopback needs none, and Tornado warns about the default.
        "allow_remote_access": False,
        # A POST ends or interrupts a kernel, and needs its secret id. Voila sets no XSRF cookie.
        "disable_check_xsrf": True,
    }
    server.log.addFilter(lambda record: False)  # A notebook's errors are shown on the page.
    return server


def find_lesson(name: Path | None, home: Path = MATERIAL) -> Path:
    """Return the file at this path, or else the course's notebook with this number or name."""
    if name is None:
        return home / DEMOS_NOTEBOOK
    if name.is_file():
        return name
    notebooks = sorted((home / "notebooks").glob("*.ipynb"))
    wanted = str(name).lower().removesuffix(".ipynb")
    for notebook in notebooks:
        if wanted.zfill(2) in (stem := notebook.stem.lower(), stem.partition("_")[0]):
            return notebook
    lessons = ", ".join(notebook.stem for notebook in notebooks if "_" in notebook.stem)
    raise UsageError(
        f"There is no notebook {name}. The lessons are {lessons}. "
        "Give a lesson's number or a notebook's path, or name none to get the demos."
    )


def shows_a_projector(notebook: NotebookNode) -> bool:
    """Return whether a cell calls `Projector`, by that name or by one that it is imported as."""
    nodes = [
        node
        for source in code_sources(notebook.cells)
        for statement in statements(source)
        for node in ast.walk(statement)
    ]
    imports = [node for node in nodes if isinstance(node, ast.alias)]
    names = {"Projector", *(alias.asname for alias in imports if alias.name == "Projector")}
    called = (ast.unparse(node.func) for node in nodes if isinstance(node, ast.Call))
    return any(function.rpartition(".")[2] in names for function in called)
