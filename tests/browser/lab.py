"""Drive the kit's servers in Chromium. The benchmarks and the screenshot script use this too."""

import json
import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from contextlib import contextmanager
from pathlib import Path

import nbformat

from tests.patience import SECONDS

# Chromium would otherwise draw on an emulated graphics card, which is slower than on none.
_NO_GRAPHICS_CARD = ["--disable-gpu", "--disable-software-rasterizer"]
# Playwright could refuse the requests too, but only by turning the browser's cache off.
_NO_OTHER_HOST = ["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
PANEL = "jupyterapp.shell.currentWidget"
_PLUGIN = Path(__file__).parents[2] / "cardkit/release/page"
_IS_EMPTY = "!!window.jupyterapp && ![...jupyterapp.shell.widgets('main')].some(w => w.context)"


def find_chromium(playwright):
    """CARDKIT_CHROMIUM, else one on the PATH, else Playwright's own. None if there is none.

    The headless shell is the quickest, since it keeps no tabs, address bar or history up to date.
    """
    names = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
    paths = [*map(shutil.which, names), playwright.chromium.executable_path]
    paths = [os.environ["CARDKIT_CHROMIUM"]] if "CARDKIT_CHROMIUM" in os.environ else paths
    return next((path for path in paths if path and Path(path).is_file()), None)


def how_to_launch(playwright, options=_NO_GRAPHICS_CARD):
    return {
        "executable_path": find_chromium(playwright),
        "args": [*_NO_OTHER_HOST, *options],
        "timeout": SECONDS * 1000,
    }


def launch(playwright, options=_NO_GRAPHICS_CARD):
    return playwright.chromium.launch(**how_to_launch(playwright, options))


class Profiles:
    """Opens browsers in which the site at `address` has stored nothing but its caches.

    Playwright's usual pages are private ones, which compile every script and all of Python again at
    each load. These have a profile on the disk, which passes on to the next when one is closed.
    """

    def __init__(self, playwright, folder, address):
        self._playwright, self._folder, self._free = playwright, folder, []
        self._origin = _origin_of(address)

    def new_page(self, **options):
        """To close its browser, close its context."""
        profile = self._free.pop() if self._free else tempfile.mkdtemp(dir=self._folder)
        context = self._playwright.chromium.launch_persistent_context(
            profile, **how_to_launch(self._playwright), **options
        )
        context.on("close", lambda _: self._free.append(profile))
        (page,) = context.pages
        stored = {"origin": self._origin, "storageTypes": "indexeddb,local_storage,service_workers"}
        context.new_cdp_session(page).send("Storage.clearDataForOrigin", stored)
        return page


def _origin_of(address):
    return re.match(r"http://[^/]+", address)[0]


def note_other_hosts(page, addresses):
    """From now on, add to the list whatever the page or its workers ask of other hosts, in vain."""

    def note(request):
        if re.match(r"https?://(?!127\.0\.0\.1)", request.url):
            addresses.append(request.url)

    page.context.on("request", note)


@contextmanager
def _serving(home, config, *arguments):
    """Start a real command, away from the user's Jupyter settings, and yield its address."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    settings, log = home / "config", home / "server.log"
    settings.mkdir()
    (settings / "jupyter_server_config.json").write_text(json.dumps(config), encoding="utf-8")
    # The installed copy of the page's plugin may be older than the one that is being tested.
    shutil.copytree(_PLUGIN, home / "first/labextensions/cardkit-page")
    environment = os.environ | {
        "JUPYTER_PATH": str(home / "first"),
        "JUPYTER_CONFIG_DIR": str(settings),
        "JUPYTER_DATA_DIR": str(home / "data"),
    }
    command = [sys.executable, "-m", "cardkit", *arguments, "--no-browser", "--port", str(port)]
    with log.open("wb") as output:
        server = subprocess.Popen(command, env=environment, stdout=output, stderr=output)
    try:
        yield _printed_address(log, server)
    finally:
        server.terminate()
        server.wait(SECONDS)


@contextmanager
def running_lab(home, config=None):
    """Start `cardkit lab` on a new work folder."""
    config = {"LabApp": {"expose_app_in_browser": True}, **(config or {})}
    with _serving(home, config, "lab", home / "my work") as address:
        yield Lab(home / "my work", address)


@contextmanager
def running_demos(home, *arguments):
    """Start `cardkit demo`, and yield the address that it prints."""
    with _serving(home, {}, "demo", *arguments) as address:
        yield address


@contextmanager
def browser_and_home():
    """Chromium and an empty folder for a script, which has no fixtures to lean on."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as home:
        yield launch(playwright, options=[]), Path(home)


@contextmanager
def lab_and_page(width, height):
    with browser_and_home() as (browser, home), running_lab(home) as lab:
        yield lab, browser.new_page(viewport={"width": width, "height": height})


def _printed_address(log, server):
    deadline = time.monotonic() + SECONDS
    while server.poll() is None and time.monotonic() < deadline:
        printed = log.read_text(encoding="utf-8", errors="replace")
        if found := re.search(r"(http://127\.0\.0\.1:\d+/\S*token=\w+)\s", printed):
            return found[1]
        time.sleep(0.1)
    raise RuntimeError(f"The server gave no address:\n{log.read_text(encoding='utf-8')}")


class Lab:
    def __init__(self, folder, address):
        self.folder = folder
        self.address = address
        self.origin = _origin_of(address)
        self.token = address.rpartition("=")[2]
        self._opened = 0

    def request(self, path, method="GET"):
        request = urllib.request.Request(f"{self.origin}/{path}?token={self.token}", method=method)
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as reply:
            return json.loads(reply.read() or "null")

    def stop_kernels(self):
        for session in self.request("api/sessions"):
            self.request(f"api/sessions/{session['id']}", "DELETE")

    def write(self, *cells):
        """Make a notebook of these code cells, and return its name."""
        self._opened += 1
        notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
        notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
        nbformat.write(notebook, self.folder / (name := f"scratch{self._opened}.ipynb"))
        return name

    def open(self, page, notebook=None):
        """Open a notebook, or the printed address, and wait for the kernel."""
        if notebook and page.evaluate(_IS_EMPTY):
            command(page, "docmanager:open", path=notebook)
        else:
            self._opened += 1
            page.set_default_timeout(SECONDS * 1000)
            path = f"lab/workspaces/w{self._opened}/tree/{notebook}?token={self.token}"
            page.goto(f"{self.origin}/{path}" if notebook else self.address)
        page.wait_for_function(
            "window.jupyterapp?.shell.currentWidget?.sessionContext?.kernelDisplayStatus === 'idle'"
        )
        page.locator("#jupyterlab-splash").wait_for(state="detached")
        page.evaluate("jupyterapp.shell.collapseLeft()")

    def clear(self, page):
        """Close the notebooks unsaved. The next one opens without JupyterLab being loaded anew."""
        page.evaluate(
            """async () => {
                for (const panel of [...window.jupyterapp?.shell.widgets('main') ?? []]) {
                    await panel.sessionContext?.shutdown()
                    if (panel.context) panel.dispose()
                }
            }"""
        )


class Shared:
    """A page that serves one test after another, since loading it takes longer than most tests.

    After a failure, which may have left it in any state, the next test gets a new one.
    """

    def __init__(self, browser, session):
        self._browser, self._session = browser, session
        self._page = self._failures = None

    def take(self):
        if self.spoilt:
            self.close()
            self._page, self._failures = self._browser.new_page(), self._session.testsfailed
            self._page.set_default_timeout(SECONDS * 1000)
        return self._page

    def spoil(self):
        self._failures = None

    @property
    def spoilt(self):
        return self._failures != self._session.testsfailed

    def close(self):
        if self._page:
            self._page.goto("about:blank")  # Leaving the demos ends their kernel.
            self._page.context.close()


def command(page, name, **arguments):
    """Run one of JupyterLab's commands to its end."""
    script = "async ([name, args]) => { await jupyterapp.commands.execute(name, args) }"
    page.evaluate(script, [name, arguments])


def run_cell(page, index, source=None):
    if source:
        cell = f"{PANEL}.content.model.cells.get({index}).sharedModel"
        page.evaluate(f"source => {cell}.setSource(source)", source)
    page.evaluate(f"{PANEL}.content.deselectAll(); {PANEL}.content.activeCellIndex = {index}")
    command(page, "notebook:run-cell")


def assert_accessible(page, axe, within=None, **options):
    """Run axe-core on the page, or on what a selector picks. Return the rules that have passed."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(axe)
    # To describe every element that passes, and to send all that here, would take the most time.
    violations, passes = page.evaluate(
        """async ([within, options]) => {
            const found = await axe.run(within ?? document, options)
            const violations = found.violations.map(rule => [rule.id, rule.nodes[0].html])
            return [violations, found.passes.map(rule => rule.id)]
        }""",
        [within, {"resultTypes": ["violations"], **options}],
    )
    assert violations == [], violations
    return passes


def settle(page):
    """Wait until no card is moving."""
    page.wait_for_function(
        "document.getAnimations().every(a => !a.animationName?.startsWith('ck-')"
        " || a.playState === 'finished')"
    )
