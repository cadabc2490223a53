"""How the suite is run: which tests share a worker, and which make up the quick run.

pyproject.toml loads this, since a conftest.py in tests/ does not reach the notebooks.
"""

import compileall
import gc
import os
import sys
import tempfile
from collections import defaultdict
from importlib import import_module
from pathlib import Path

import pytest
from jupyter_client.connect import LocalPortCache
from xdist.scheduler import LoadFileScheduling

from cardkit.common.notebooks import PIXELS
from tests.patience import SECONDS

ROOT = Path(__file__).parents[1]
MOST_WORKERS = 8
# Files of tests/browser/ that stay on one worker, since they share a costly fixture.
TOGETHER = {
    "a JupyterLab page": ("any_cell", "asking", "blackjack", "eights", "hand_in", "lab", "updates"),
    "a site and its caches": ("site", "transfer"),
}
# Long files with no costly fixture, whose tests are handed out singly.
ONE_BY_ONE = (
    "tests/promises/test_notebooks.py",
    "tests/course/test_answers.py",
)
# The longest shares come first and the smallest last, so that the workers end together.
ORDER = ("tests/browser/", "tests/marking/", "tests/gradebook/", "tests/release/", "", *ONE_BY_ONE)
# The quick run has the tests whose names begin like this, unless they are marked as slow.
QUICK = (
    "notebooks/00_welcome.ipynb",
    "tests/blackjack/",
    "tests/catalogue/test_authoring.py",
    "tests/checker/test_causes.py",
    "tests/checker/test_cause_order.py",
    "tests/checker/test_verdict.py",
    "tests/course/test_answers.py",
    "tests/course/test_declarations.py",
    "tests/course/test_notebooks.py",
    "tests/gradebook/test_books.py",
    "tests/gradebook/test_desk.py",
    "tests/gradebook/test_owners.py",
    "tests/marking/test_loading.py",
    "tests/promises/",
    "tests/release/test_merge.py",
    "tests/runner/",
    "tests/student/test_student.py",
    "tests/test_docs.py",
    "tests/test_project.py",
    "tests/trick/",
    "tests/views/test_trick_table.py",
)

# Where Python is told to write no bytecode, each worker would spend seconds on pytest's plugins.
sys.dont_write_bytecode = False
# By default, a tenth of the time would go on looking through the same long-lived objects.
gc.set_threshold(10_000, 10, 20)
# This spares nbval a slow import, if it comes first.
import_module("cardkit.release")


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="leave out the slow tests")


def pytest_configure(config):
    # Kernels and other processes must import this checkout, and not an installed copy.
    paths = [str(ROOT), os.environ.get("PYTHONPATH", "")]
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, paths))
    # The workers fill the cores already, and NumPy's idle threads would spin on them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Kernels that share a history database complain, in a cell's output, when it is locked.
    profile = tempfile.TemporaryDirectory(prefix="cardkit-", ignore_cleanup_errors=True)
    config.add_cleanup(profile.cleanup)
    os.environ["IPYTHONDIR"] = profile.name
    # In a file, the history would be written to the disk after every cell.
    (settings := Path(profile.name, "profile_default", "ipython_config.py")).parent.mkdir()
    settings.write_text("c.HistoryManager.hist_file = ':memory:'", encoding="utf-8")
    # On a desktop, pyplot would open windows. MPLBACKEND would reach the kernels too.
    import_module("matplotlib").use("Agg")
    if worker := getattr(config, "workerinput", None):
        _keep_to_own_ports(int(worker["workerid"].removeprefix("gw")), worker["workercount"])
    else:
        # Once here, and not again in each kernel.
        compileall.compile_dir(ROOT / "cardkit", quiet=2)
        # A kernel that had to build matplotlib's font cache might say so in a cell's output.
        import_module("matplotlib.font_manager")


def _keep_to_own_ports(number, workers):
    """A kernel's ports are chosen well before it opens them, so two workers could pick the same."""
    others = (port for port in range(2**16) if port // 2 % workers != number % workers)
    LocalPortCache.instance().currently_used_ports.update(others)


@pytest.hookimpl(tryfirst=True)
def pytest_xdist_auto_num_workers(config):
    """A single file runs in this process, where `-s` and `breakpoint()` work."""
    files = {config.invocation_params.dir / name.partition("::")[0] for name in config.args}
    if len(files) == 1 and files.pop().is_file():
        return 0
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, MOST_WORKERS)


class _Scheduler(LoadFileScheduling):
    """A file stays on one worker, so a notebook's cells run in order and a fixture is made once."""

    def _split_scope(self, nodeid):
        for shared, names in TOGETHER.items():
            if nodeid.startswith(tuple(f"tests/browser/test_{name}.py" for name in names)):
                return shared
        return nodeid if nodeid.startswith(ONE_BY_ONE) else super()._split_scope(nodeid)


def pytest_xdist_make_scheduler(config, log):
    return _Scheduler(config, log)


def pytest_ignore_collect(collection_path, config):
    """The quick run does not even import a file that it takes nothing from."""
    if config.option.quick and collection_path.is_file() and collection_path.is_relative_to(ROOT):
        is_wanted = collection_path.relative_to(ROOT).as_posix().startswith(QUICK)
        return None if is_wanted else True  # False would overrule `--ignore`.
    return None


@pytest.hookimpl(trylast=True)  # After `-k`, `-m` and `--deselect`.
def pytest_collection_modifyitems(config, items):
    items.sort(key=_place)
    for cell in filter(_is_cell, items):
        cell.output_timeout = SECONDS  # nbval has no option for this, and allows five.
        cell.parent.sanitize_patterns[PIXELS] = ""
    if config.option.quick:
        _deselect(config, items, _slow(items))
    _deselect(config, items, _repeats(items))


def pytest_collection_finish():
    gc.freeze()  # Or every full collection would walk through thousands of tests.


def _place(item):
    return ORDER.index(max(filter(item.nodeid.startswith, ORDER), key=len))


def _is_cell(item):
    return item.path.suffix == ".ipynb"


def _deselect(config, items, unwanted):
    config.hook.pytest_deselected(items=[item for item in items if item in unwanted])
    items[:] = [item for item in items if item not in unwanted]


def _slow(items):
    """What the quick run leaves out. The cases that `sampled` keeps are evenly spread."""
    slow, kinds = set(), defaultdict(list)
    for item in items:
        if not item.nodeid.startswith(QUICK) or item.get_closest_marker("slow"):
            slow.add(item)
        elif mark := item.get_closest_marker("sampled"):
            kind = mark.kwargs["by"](**item.callspec.params) if mark.kwargs else None
            kinds[item.function, kind, mark.args[0]].append(item)
    for (_, _, count), cases in kinds.items():
        slow |= set(cases) - {cases[n * len(cases) // count] for n in range(count)}
    return slow


def _repeats(items):
    """Those marked `same_as` a notebook whose every cell nbval is about to run."""
    cells = defaultdict(list)
    for cell in filter(_is_cell, items):
        cells[cell.parent].append(cell)
    whole = {
        notebook.path
        for notebook, chosen in cells.items()
        if len(chosen) == sum(cell.cell_type == "code" for cell in notebook.nb.cells)
    }
    marks = {item: item.get_closest_marker("same_as") for item in items}
    return {item for item, mark in marks.items() if mark and ROOT / mark.args[0] in whole}


def pytest_sessionfinish(session):
    """With CARDKIT_NO_SKIPS set, as in CI, a skipped test fails the run."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("CARDKIT_NO_SKIPS") and reporter and reporter.stats.get("skipped"):
        reporter.write_line("\nCARDKIT_NO_SKIPS is set, and some tests were skipped.", red=True)
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
