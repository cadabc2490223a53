"""Count the copies that are found and the independent work that is flagged, and time the search.

Each folder holds independently written programs for one task, whose names begin with `right_`.
`--submissions` is a file of JSON lines, each with the name of a `problem` and a student's `code`.
Run from the checkout: python -m benchmarks.similarity [FOLDER ...] [--submissions FILE] [--time]
"""

import argparse
import json
import random
import re
import sys
import tempfile
import time
import tracemalloc
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

from cardkit.catalogue.courses import KIT
from cardkit.gradebook.results_folder import ResultsFolder
from cardkit.gradebook.rubric import choose_rubric
from cardkit.gradebook.similarity.excerpts import MarkedExercises
from cardkit.gradebook.similarity.pairs import Pair, groups_of, pairs_among
from cardkit.gradebook.similarity.report import write_similar
from cardkit.gradebook.store import Store, StudentRecord
from cardkit.marking.hand_ins.contents import read_contents
from cardkit.marking.hand_ins.documents import Document, as_document
from cardkit.marking.hand_ins.items import file_item
from cardkit.marking.result import Result
from tests.classes import make_class
from tests.disguises import FURTHER, USUAL, disguised, new_names

LEAST_FOUND, MOST_FLAGGED = 0.95, 0.01
SIZES, ANSWERS_A_WORKBOOK = (300, 3000), 8
DISGUISES = {"usual disguises": USUAL, "further disguises too": (*FURTHER, *USUAL)}


def record_of(number: int, documents: list[Document], name: str) -> StudentRecord:
    """Return a marked hand-in, whose file `work.py` answers this exercise or project."""
    results, key = {name: Result("passed", place="work.py")}, str(number)
    return StudentRecord(key, key, "", "", False, "marked", "", [], documents, results)


def pairs_in(sources: Sequence[str], *names: str) -> list[Pair]:
    """Compare a class, in which each hand-in's key is its place."""
    material = MarkedExercises(KIT, names, [], None)
    files = (as_document("work.py", source) for source in sources)
    records = (record_of(number, [file], names[0]) for number, file in enumerate(files))
    return pairs_among(((record.key, material.work_in(record)) for record in records), material)


def flagged_in(sources: Sequence[str], *names: str) -> set[str]:
    """Return the keys of those who are in any pair."""
    return {key for pair in pairs_in(sources, *names) for key in (pair.first, pair.second) if key}


def programs(folder: Path) -> Iterator[bool]:
    """Print the figures for one task, and yield whether each meets its target."""
    sources = [path.read_text(encoding="utf-8") for path in sorted(folder.glob("right_*.py"))]
    project = next((name for name in KIT.projects if name.startswith(folder.name)), "trick_program")
    flagged = len(flagged_in(sources, project))
    twos = [[a, b] for n, a in enumerate(sources) for b in sources[:n]]
    print(f"{folder}: flagged {flagged} of {len(sources)} independent programs, and", end=" ")
    print(f"{sum(bool(flagged_in(two, project)) for two in twos)} of {len(twos)} classes of two")
    yield flagged < MOST_FLAGGED * len(sources)
    for title, disguises in DISGUISES.items():
        found = {"alone with the original": 0, "in the class": 0, "in a ring of ten": 0}
        for place, source in enumerate(sources):
            copies = [disguised(source, seed, disguises) for seed in range(9)]
            for copy in copies[:3]:
                found["alone with the original"] += _copies_found([source], 0, [copy], project) * 3
                found["in the class"] += _copies_found(sources, place, [copy], project) * 3
            found["in a ring of ten"] += _copies_found(sources, place, copies, project)
        shares = {where: count / (9 * len(sources)) for where, count in found.items()}
        print(f"  With {title}:", ", ".join(f"{n:.1%} {where}" for where, n in shares.items()))
        yield min(shares.values()) >= LEAST_FOUND


def _copies_found(sources: Sequence[str], original: int, copies: list[str], *names: str) -> int:
    """Count the copies that are in the same group as their original."""
    groups = groups_of(pairs_in([*sources, *copies], *names))
    theirs = [groups.get(str(len(sources) + n), 0) for n in range(len(copies))]
    return theirs.count(groups.get(str(original), -1))


def submissions(path: Path) -> Iterator[bool]:
    """Print how many are flagged, in one class for each problem and in classes of 30."""
    answers: dict[str, list[str]] = defaultdict(list)
    for line in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
        answers[line["problem"]] += [line["code"]] if "code" in line else []
    for name, sources in answers.items():
        flagged = len(flagged_in(sources, name))
        random.Random(0).shuffle(sources)
        small = sum(len(flagged_in(sources[n : n + 30], name)) for n in range(0, len(sources), 30))
        print(f"{name}: flagged {flagged} of {len(sources)}, and {small} in classes of 30")
        yield max(flagged, small) < MOST_FLAGGED * len(sources)
        workbooks(name, sources)


def workbooks(name: str, sources: Sequence[str]) -> None:
    """Deal the answers out into workbooks of several exercises, and copy each workbook in turn."""
    names = [f"exercise{n}" for n in range(ANSWERS_A_WORKBOOK)]
    answers = [re.sub(rf"\b{name}\b", names[n % len(names)], x) for n, x in enumerate(sources)]
    ends = range(len(names), len(answers) + 1, len(names))
    books = ["\n".join(answers[end - len(names) : end]) for end in ends]
    flagged, found = len(flagged_in(books, *names)), 0
    disguises = (partial(new_names, keep=names), *(x for x in USUAL if x is not new_names))
    for place, book in enumerate(books[:30]):
        found += _copies_found(books, place, [disguised(book, place, disguises)], *names)
    print(f"  As workbooks: flagged {flagged} of {len(books)}, and found {found} of 30 copies")


def cost(part: str, documents_of: Callable[[int], list[Document]]) -> None:
    """Print what the comparison adds to a run of `grade`, on a folder that is already marked."""
    for size in SIZES:
        with tempfile.TemporaryDirectory() as folder:
            store = Store(Path(folder))
            for number in range(size):
                store.save(record_of(number, documents_of(number), "blackjack_program"))
                store.state.labels[str(number)] = str(number)
            marks = ResultsFolder(store, KIT, choose_rubric(KIT, part, None))
            compare = partial(write_similar, marks, marks.rows(), None, [])
            start = time.process_time()
            compare()
            seconds = time.process_time() - start
            tracemalloc.start()
            compare()
            megabytes = tracemalloc.get_traced_memory()[1] / 1e6
            tracemalloc.stop()
        print(f"{part}, {size} hand-ins: {seconds:.1f} s of processor time, {megabytes:.0f} MB")


def costs() -> None:
    """Time the workbooks of `benchmarks.marking`, and a class of copies of one program."""
    with tempfile.TemporaryDirectory() as folder:
        make_class(Path(folder), SIZES[0])
        hand_ins = [read_contents([file_item(path)]).documents for path in Path(folder).iterdir()]
    cost("trick", lambda number: hand_ins[number % len(hand_ins)])
    worked = KIT.worked_program("eights_program")
    copies = [disguised(worked, seed, (*FURTHER, *USUAL)) for seed in range(30)]
    cost("blackjack_project", lambda number: [as_document("work.py", copies[number % 30])])


def main() -> int:
    """Print the figures that are asked for."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path)
    parser.add_argument("--submissions", type=Path)
    parser.add_argument("--time", action="store_true")
    options = parser.parse_args()
    met = [is_met for folder in options.folders for is_met in programs(folder)]
    met += submissions(options.submissions) if options.submissions else []
    if options.time:
        costs()
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())
