"""Time the marking desk with 300 programs and with 3,000, and in a browser.

Run from the checkout: python -m benchmarks.desk [FOLDER OF TRICK PROGRAMS]

Only one program of each kind is marked. The class is made of copies of their stored verdicts, each
with a comment of its own, so that nothing that the desk has read of one serves for another.
"""

import shutil
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from statistics import median

from cardkit.gradebook.decisions import CELL, Subject
from cardkit.gradebook.desk.actions import Form, perform
from cardkit.gradebook.desk.session import DeskSession
from cardkit.gradebook.desk.views import DeskPage
from cardkit.gradebook.edits import about
from cardkit.gradebook.results_folder import opened
from cardkit.gradebook.store import Store
from tests.browser.lab import browser_and_home
from tests.classes import write
from tests.commands import run
from tests.marks import running_desk, typical_program

SMALL, LARGE, ROUNDS = 300, 3_000, 23
MOST_GROWTH, MOST_SECONDS = 2, 0.1
# From the key to the first frame that is painted after the next student's page is in place.
TIME_TO_PAINT = """() => new Promise((done) => {
    const start = performance.now();
    const painted = () => done((performance.now() - start) / 1000);
    new MutationObserver((_, observer) => {
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(painted));
    }).observe(document.documentElement, {childList: true});
    document.body.dispatchEvent(new KeyboardEvent("keydown", {key: "j", bubbles: true}));
})"""


def make_results(marked: Path, out: Path, size: int) -> None:
    """Fill a results folder with copies, and give the later half of the class their levels."""
    originals = [record for _, record in Store(marked).records()]
    (store := Store(out)).private.mkdir(parents=True)
    shutil.copy(marked / "rubric.toml", out)
    for number in range(size):
        record, name = originals[number % len(originals)], f"s{number:04}"
        files = [
            replace(f, cells=[("code", f"{f.code}\n# {name} of {size}\n")])
            for f in record.documents
        ]
        store.save(replace(record, key=name, name=name, sources=[], documents=files))
        store.state.labels[name] = name
    store.save_state()
    with opened(out) as marks:
        levels = {
            level.column: level.id for level in marks.rubric.criteria.values() if level.is_level
        }
        for entry in list(marks.entries.values())[size // 2 :]:
            for column, id in levels.items():
                level = {"level": id, "text": "0", "less": 0, "why": ""} | about(
                    entry.versions, column
                )
                marks.decisions.record("Chose", {Subject(entry.key, CELL, column): level}, "desk")


def seconds(step: Callable[[int], object], rounds: int = ROUNDS) -> float:
    """Return the median processor time of a step, which is told its turn."""
    times = []
    for turn in range(rounds):
        start = time.process_time()
        step(turn)
        times.append(time.process_time() - start)
    return median(times)


def on_the_server(out: Path) -> dict[str, float]:
    """Time the server's part. Each student is opened for the first time, and not read ahead."""
    session = DeskSession(out, "TA")
    students = list(session.rows)
    level = next(iter(session.marks.rubric.criteria))

    def look(turn: int, view: str = "work") -> DeskPage:
        with session.held():
            (page := DeskPage(session, {"student": students[turn], "view": view})).html()
            return page

    def save(turn: int) -> None:
        ticket = f"{students[turn]}:{session.rows[students[turn]].entry.versions['']}"
        with session.held():
            perform(session, Form({"do": "apply", "criterion": level}, [ticket]))
        look(turn)

    def write_up(turn: int) -> None:
        save(ROUNDS + turn)
        with session.held():
            session.write_up()

    write_up(0)
    return {
        "Open a student": seconds(look),
        "Save a mark, and show it": seconds(save),
        "Write the sheet and the report, in a pause": seconds(lambda n: write_up(n + 1), 5),
        "Open the class table": seconds(lambda n: look(n, "class"), 3),
    }


def in_a_browser(out: Path) -> dict[str, list[float]]:
    """Time the key for the next student, after a pause and at once."""
    times: dict[str, list[float]] = {"after a second's reading": [], "with no pause": []}
    with browser_and_home() as (browser, _), running_desk(out) as address:
        page = browser.new_page(viewport={"width": 1366, "height": 650})
        page.goto(address)
        for pause, found in zip((1000, 0), times.values(), strict=True):
            for _ in range(ROUNDS):
                page.wait_for_timeout(pause)
                found.append(page.evaluate(TIME_TO_PAINT))
    return times


def main(programs: str = "") -> int:
    """Print the times, and fail if one misses its target."""
    found = (
        {path.name: path.read_bytes() for path in Path(programs).glob("*.py")} if programs else {}
    )
    with tempfile.TemporaryDirectory() as name:
        top = Path(name)
        write(top / "in", found or {"typical.py": typical_program()})
        run("grade", top / "in", "--each", "class", "--part", "P1", "--out", top / "marked")
        times = {}
        for size in (SMALL, LARGE):
            make_results(top / "marked", top / str(size), size)
            times[size] = on_the_server(top / str(size))
        paints = in_a_browser(top / str(SMALL))
    growths = [times[LARGE][step] / small for step, small in times[SMALL].items()]
    for (step, small), growth in zip(times[SMALL].items(), growths, strict=True):
        print(f"{step}: {small:.3f} s with {SMALL}, and {growth:.2f} times that with {LARGE:,}")
    for when, paint in paints.items():
        print(f"The next student, {when}: median {median(paint):.3f} s, slowest {max(paint):.3f} s")
    is_slow = median(next(iter(paints.values()))) > MOST_SECONDS
    return int(is_slow or max(growths[:2]) > MOST_GROWTH)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
