"""Keep what each program's own tests catch, for the marker at the desk."""

import json
from collections.abc import Iterator
from dataclasses import asdict
from functools import partial
from pathlib import Path

from cardkit.checker.project import is_a_milestone
from cardkit.common.files import replace
from cardkit.gradebook.results_folder import ResultsFolder
from cardkit.gradebook.store import Store, StudentRecord, digest
from cardkit.marking.hand_ins.documents import Document
from cardkit.marking.hand_ins.projects import tests_of
from cardkit.marking.marking_job import Terms, run_marking
from cardkit.marking.planted_bugs_job import PlantedBugsJob, SuiteEvidence
from cardkit.views.progress import progress_bar


def try_the_tests(marks: ResultsFolder, terms: Terms, workers: int | None) -> None:
    """Plant bugs for the tests not yet tried, if the rubric leaves a person something to judge."""
    store, rubric = marks.store, marks.rubric
    if not (rubric.by_hand and any(map(is_a_milestone, rubric.exercises))):
        return

    def keep(path: Path, evidence: SuiteEvidence) -> None:
        replace(path, json.dumps(asdict(evidence)))

    def jobs() -> Iterator[PlantedBugsJob]:
        for done, (_, record) in enumerate(store.records()):
            reached(done)
            for program, _ in record.programs:
                path = _path(store, record, program)
                if tests_of(program, record.documents) and not path.is_file():
                    data = store.data_of(record)
                    yield PlantedBugsJob(program, record.documents, data, partial(keep, path))

    with progress_bar(len(marks.entries), "students' tests") as reached:
        run_marking(jobs(), terms, store.limits, workers)


def evidence_on(store: Store, record: StudentRecord, program: Document) -> SuiteEvidence | None:
    """Return what a program's tests caught, if they have been tried."""
    path = _path(store, record, program)
    return SuiteEvidence(**json.loads(path.read_bytes())) if path.is_file() else None


def _path(store: Store, record: StudentRecord, program: Document) -> Path:
    return store.private / "tests" / f"{digest([record.stamp, program.name])}.json"
