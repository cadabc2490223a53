"""The job of making one student's questions, in a process with the marker's limits."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import Any

from cardkit.course.own import open_course
from cardkit.grading.hand_ins.documents import Document
from cardkit.grading.marking.answers import definitions
from cardkit.grading.marking.marker import A_STATEMENT, loader_for
from cardkit.grading.marking.result import Result
from cardkit.practice.quiz.choosing import FEWEST, make_quiz
from cardkit.practice.quiz.wording import listing

_MAX_RESTARTS = 20
# A longer listing, or more to read before the questions, does not fit five minutes.
_MAX_LINES, _MAX_READING = 40, 900


@dataclass(frozen=True)
class PaperQuestion:
    """A question as plain text. Code in it stands between backticks."""

    kind: str
    setting: list[str]
    text: str
    options: list[str]
    key: str


@dataclass(frozen=True)
class Section:
    """One answer's listing, and the questions about it."""

    exercise: str
    listing: str
    questions: list[PaperQuestion]

    @property
    def merit(self) -> tuple[int, bool, int]:
        """Enough questions, then fitting a page, then being of several kinds. More is better."""
        reading = sum(len(line) for one in self.questions for line in one.setting)
        fits = self.listing.count("\n") < _MAX_LINES and reading <= _MAX_READING
        kinds = len({one.kind for one in self.questions})
        return min(len(self.questions), FEWEST), fits, min(kinds, FEWEST)


IDEAL = (FEWEST, True, FEWEST)


class QuizJob:
    """`passed` are the results to choose from, in order. With `every`, each gets a section."""

    def __init__(
        self,
        documents: Sequence[Document],
        passed: dict[str, Result],
        own: Path | None,
        seed: int,
        every: bool,
        then: Callable[[list[Section], list[str]], None],
    ) -> None:
        self._documents, self._left, self._own, self._seed = documents, dict(passed), own, seed
        self._every, self._then = every, then
        self._sections: list[Section] = []
        self._troubles: list[str] = []
        self._fatal: list[str] = []

    def task(self) -> Callable[[Any], None]:
        """Return the work on the answers that are left."""
        terms = self._own, self._seed, self._every, self._fatal
        return partial(_make_sections, self._documents, self._left, *terms)

    def on_message(self, message: dict[str, Any]) -> None:
        """Keep a section."""
        questions = [PaperQuestion(**one) for one in message["questions"]]
        self._sections += [Section(message["exercise"], message["listing"], questions)]
        self._left.pop(message["exercise"], None)

    def on_process_lost(self, step: str, why: str) -> bool:
        """A statement is left out from now on, and so is an answer."""
        if step.startswith(A_STATEMENT):
            self._fatal.append(step)
        elif self._left.pop(step, None):
            self._troubles.append(f"{step} {why}")
        else:
            self._troubles.append(f"the hand-in {why}")
            return False
        return len(self._fatal) + len(self._troubles) < _MAX_RESTARTS

    def finish(self) -> None:
        """Pass on every section that has questions, or else the best."""
        sections = [one for one in self._sections if one.questions]
        best = sorted(sections, key=lambda one: one.merit, reverse=True)[:1]
        self._then(sections if self._every else best, self._troubles)


def _make_sections(
    documents: Sequence[Document],
    passed: dict[str, Result],
    own: Path | None,
    seed: int,
    every: bool,
    fatal: Sequence[str],
    send: Callable[[Any], None],
) -> None:
    course = open_course(own)
    send({"step": "reading"})
    loader = loader_for(documents, fatal, send)
    for name, result in passed.items():
        send({"step": name})
        marked = (
            loaded.answer
            for program, readings in definitions(loader, name, course)
            for number, loaded in enumerate(readings)
            if loaded.statement and number == result.reading
            if program.document.place(loaded.statement.cell) == result.place
        )
        answer = next(marked, None)
        send({"step": name})
        items = make_quiz(course[name], answer, course, seed) if answer else []
        questions = [
            PaperQuestion(
                item.kind,
                list(item.setting),
                item.question.text,
                [option.label for option in item.question.options],
                item.question.answer,
            )
            for item in items
        ]
        sources = dict.fromkeys(source for item in items for source in item.sources)
        send(asdict(section := Section(name, listing(sources), questions)))
        if section.merit == IDEAL and not every:
            return
