import pytest

from tests.browser import downloads
from tests.browser.lab import find_chromium, running_lab


@pytest.fixture(scope="package")
def chromium():
    api = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed")
    with api.sync_playwright() as playwright:
        path = find_chromium(playwright)
        if path is None:
            pytest.skip("No Chromium: put it on the PATH, or set CARDKIT_CHROMIUM to its program")
        api.expect.set_options(timeout=30_000)
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture(scope="package")
def lab(tmp_path_factory):
    """Started with careless Jupyter settings, which `cardkit lab` has to overrule."""
    careless = {"IdentityProvider": {"token": ""}, "ServerApp": {"ip": "localhost"}}
    with running_lab(tmp_path_factory.mktemp("lab"), careless) as server:
        yield server


@pytest.fixture
def page(chromium, lab):
    with chromium.new_context(viewport={"width": 1100, "height": 900}) as context:
        yield context.new_page()
    lab.stop_kernels()


def _fetched(what):
    try:
        return what()
    except downloads.UnavailableError as why:
        pytest.skip(f"This needs npm and the internet, once: {why}")


@pytest.fixture(scope="package")
def axe():
    return _fetched(downloads.axe)


@pytest.fixture(scope="package")
def pyodide():
    pytest.importorskip("jupyterlite_pyodide_kernel", reason="The `site` extra is not installed")
    return _fetched(downloads.pyodide)
