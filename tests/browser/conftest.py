from contextlib import closing

import pytest

from tests.browser import downloads
from tests.browser.lab import Profiles, Shared, find_chromium, launch, running_lab
from tests.browser.site import running_site
from tests.patience import SECONDS


@pytest.fixture(scope="package")
def playwright():
    api = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed")
    with api.sync_playwright() as playwright:
        if find_chromium(playwright) is None:
            pytest.skip("No Chromium: put it on the PATH, or set CARDKIT_CHROMIUM to its program")
        api.expect.set_options(timeout=SECONDS * 1000)
        yield playwright


@pytest.fixture(scope="package")
def chromium(playwright):
    return launch(playwright)


@pytest.fixture(scope="package")
def lab(tmp_path_factory):
    """Started with careless Jupyter settings, which `cardkit lab` has to overrule."""
    careless = {"IdentityProvider": {"token": ""}, "ServerApp": {"ip": "localhost"}}
    with running_lab(tmp_path_factory.mktemp("lab"), careless) as server:
        yield server


@pytest.fixture(scope="package")
def lab_page(chromium, lab, request):
    with closing(Shared(chromium, request.session)) as shared:
        yield shared


@pytest.fixture
def page(lab_page, lab):
    page = lab_page.take()
    page.set_viewport_size({"width": 1100, "height": 900})
    page.emulate_media(reduced_motion="no-preference")
    yield page
    if not lab_page.spoilt:
        lab.clear(page)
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


@pytest.fixture(scope="package")
def site(pyodide, tmp_path_factory):
    with running_site(tmp_path_factory.mktemp("site")) as address:
        yield address


@pytest.fixture(scope="package")
def visitors(playwright, site, tmp_path_factory):
    return Profiles(playwright, tmp_path_factory.mktemp("profiles"), site)
