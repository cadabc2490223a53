"""The job of making one student's questions, in a process with the marker's limits."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path

from cardkit.marking.jobs import Channel, Message, Task
from cardkit.marking.project_job import contents_of, in_a_copy_of
from cardkit.marking.result import Result
from cardkit.marking.worker import Workload
from cardkit.practice.quiz.programs import exercises_in
from cardkit.practice.quiz.selection import FEWEST, make_quiz
from cardkit.practice.quiz.wording import QuizItem, listing
from cardkit.runner.program import Program

Dialogues = Mapping[str, Sequence[Sequence[str]]]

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
class QuizSection:
    """One answer's listing, and the questions about it."""

    exercise: str
    listing: str
    questions: list[PaperQuestion]

    @property
    def merit(self) -> tuple[int, bool, int]:
        """Enough questions, then fitting a page, then being of several kinds. More is better."""
        reading = sum(len(line) for question in self.questions for line in question.setting)
        fits = self.listing.count("\n") < _MAX_LINES and reading <= _MAX_READING
        kinds = len({question.kind for question in self.questions})
        return min(len(self.questions), FEWEST), fits, min(kinds, FEWEST)


IDEAL = (FEWEST, True, FEWEST)


class QuizJob:
    """The job of making questions about one student's answers.

    `passed` are the results to choose from, in order. With `every`, each gets a section.

    `dialogues` has the replies with which to run each project among them.
    """

    def __init__(
        self,
        workload: Workload,
        passed: dict[str, Result],
        seed: int,
        every: bool,
        then: Callable[[list[QuizSection], list[str]], None],
        dialogues: Dialogues,
    ) -> None:
        self._dialogues = dialogues
        self._workload, self._left, self._seed = workload, dict(passed), seed
        self._every, self._then = every, then
        self._sections: list[QuizSection] = []
        self._troubles: list[str] = []
        self._restarts = 0

    def task(self) -> Task | None:
        """Return the work on the answers that are left."""
        if not self._left or self._restarts >= _MAX_RESTARTS:
            return None
        return partial(_make_sections, self._workload, self._left, self._seed, self._dialogues)

    def on_message(self, message: Message) -> bool:
        """Keep a section, and return whether another is wanted."""
        questions = [PaperQuestion(**question) for question in message["questions"]]
        self._sections += [
            section := QuizSection(message["exercise"], message["listing"], questions)
        ]
        self._left.pop(section.exercise)
        if section.merit == IDEAL and not self._every:
            self._left.clear()
        return bool(self._left)

    def on_process_lost(self, step: str, why: str) -> None:
        """A statement is left out from now on, and so is an answer."""
        self._restarts += 1
        if self._workload.casualties.note(step, why):
            return
        if self._left.pop(step, None):
            self._troubles.append(f"{step} {why}")
        else:
            self._troubles.append(f"the hand-in {why}")
            self._left.clear()

    def finish(self) -> None:
        """Pass on every section that has questions, or else the best."""
        sections = [section for section in self._sections if section.questions]
        best = sorted(sections, key=lambda section: section.merit, reverse=True)[:1]
        self._then(sections if self._every else best, self._troubles)


def _make_sections(
    workload: Workload, passed: dict[str, Result], seed: int, dialogues: Dialogues, channel: Channel
) -> None:
    course = workload.copy.course()
    loader = workload.loader(channel)
    for name, result in list(passed.items()):
        channel.announce(name)
        if name in dialogues:
            section = _about_a_program(name, result.place, workload, dialogues[name], seed)
        else:
            with loader.reading_of(name, result.place, result.reading) as reading:
                channel.announce(name)
                items = make_quiz(course[name], reading.answer, course, seed) if reading else []
            section = _section(name, items)
        if not channel.ask(asdict(section)):
            return


def _about_a_program(
    project: str, file: str, workload: Workload, dialogues: Sequence[Sequence[str]], seed: int
) -> QuizSection:
    """Ask about the first of its functions that makes an ideal quiz, or else about the best."""
    code = next(document.code for document in workload.documents if document.name == file)
    best = _section(project, [])
    with in_a_copy_of(contents_of(workload.documents, workload.data), file) as folder:
        for exercise in exercises_in(Program(Path(file).name, code, folder), dialogues):
            section = _section(project, make_quiz(exercise, exercise.reference, {}, seed))
            if section.merit > best.merit:
                best = section
            if best.merit == IDEAL:
                break
    return best


def _section(name: str, items: Sequence[QuizItem]) -> QuizSection:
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
    return QuizSection(name, listing(sources), questions)
