"""Mark one hand-in, inside its process. The student's code runs only in forks, one an answer.

Each exercise is `begun`, gets a `result` or the `same_as` another's, and is then `settled`.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import Any

from cardkit.course.own import open_course
from cardkit.grading.hand_ins.documents import Document
from cardkit.grading.marking.answers import mark_answer, sources_of
from cardkit.grading.marking.apart import CAN_FORK, Message, Send, apart
from cardkit.grading.marking.loading import Loader
from cardkit.grading.marking.result import Result
from cardkit.grading.marking.retrying import earlier_answers, retry
from cardkit.grading.marking.sharing import Identity, Known, identify

DEFAULT_SEED = 1
A_STATEMENT, AGAIN = "statement ", "again "


@dataclass(frozen=True)
class Terms:
    """What every hand-in is marked on. `own` is an instructor's exercises file."""

    exercises: tuple[str, ...]
    seed: int = DEFAULT_SEED
    own: Path | None = None


def loader_for(documents: Sequence[Document], fatal: Sequence[str], send: Send) -> Loader:
    """Return a loader that announces each statement, and leaves out the fatal ones."""
    return Loader(documents, partial(_announce, fatal, send))


def _announce(fatal: Sequence[str], send: Send, statement: str) -> bool:
    send({"step": A_STATEMENT + statement})
    return A_STATEMENT + statement not in fatal


def mark(
    documents: Sequence[Document],
    terms: Terms,
    fatal: Sequence[str],
    marked: Mapping[str, Known],
    shared: Mapping[str, Known],
    send: Send,
) -> None:
    """`marked` has this hand-in's results so far by name, and `shared` has others' by key."""
    marker = _Marker(documents, terms, fatal, marked, shared, send)
    for name in terms.exercises:
        send({"exercise": name, "settled": marker.settle(name)})


class _Marker:
    def __init__(
        self,
        documents: Sequence[Document],
        terms: Terms,
        fatal: Sequence[str],
        marked: Mapping[str, Known],
        shared: Mapping[str, Known],
        send: Send,
    ) -> None:
        self._course, self._seed, self._send = open_course(terms.own), terms.seed, send
        self._fatal, self._marked, self._shared = list(fatal), dict(marked), shared
        send({"step": "reading"})
        self._loader = loader_for(documents, self._fatal, send)

    def settle(self, name: str) -> Message:
        """Return what changes in an answer's result once the earlier ones are allowed for."""
        if (own := self._known(name)).status != "failed":
            return {}
        earlier = earlier_answers(self._loader, name, self._course)
        if not (wrong := [one for one in earlier if self._known(one).status != "passed"]):
            return {}
        self._send({"exercise": name, "begun": AGAIN})
        result = Result(**self._apart(AGAIN + name, partial(self._retry, name, wrong)))
        if result.status == "not checked":
            return asdict(result)
        gains = result.retried > own.share
        return {"stand_ins": result.stand_ins, "retried": result.retried} if gains else {}

    def _known(self, name: str) -> Known:
        if name not in self._marked:
            self._send({"exercise": name, "begun": ""})
            self._send({"step": name})
            self._marked[name] = self._mark(name)
        return self._marked[name]

    def _mark(self, name: str) -> Known:
        identity = self._identity(name)
        if identity and (known := self._shared.get(identity.key)):
            place = identity.program.document.place(identity.statements[known.statement].cell)
            self._send({"exercise": name, "same_as": identity.key, "place": place})
            return known
        work = partial(self._judge, name, identity)
        has_code = any(sources_of(self._loader, name))
        found = self._apart(name, work) if has_code else work(lambda: None)
        result, message = Result(**found["result"]), {}
        is_final = result.status in ("passed", "failed") and not result.remark
        if identity and is_final and found["statement"] in range(len(identity.statements)):
            message = {"key": identity.key, "statement": int(found["statement"])}
        self._send({"exercise": name, "result": asdict(result)} | message)
        return Known(result.status, result.share)

    def _identity(self, name: str) -> Identity | None:
        identity = identify(self._loader, name) if CAN_FORK else None
        steps = map(identity.program.label, identity.statements) if identity else ()
        return None if any(A_STATEMENT + step in self._fatal for step in steps) else identity

    def _apart(self, step: str, work: Callable[[Callable[[], None]], Message]) -> Any:
        """A statement that had to be stopped is left out from then on."""

        def watched(send: Send) -> tuple[Message, list[str]]:
            self._loader.watch = partial(_announce, self._fatal, send)
            send({"step": step})
            with self._loader.standing_in({}):
                return work(partial(send, {"step": step})), self._loader.stopped()

        found, stopped = apart(watched, self._send)
        self._fatal += {f"{A_STATEMENT}{one}" for one in stopped}.difference(self._fatal)
        self._send({"step": step})
        return found

    def _judge(self, name: str, identity: Identity | None, begin: Callable[[], None]) -> Message:
        """Whether a call has to be stopped can depend on the machine, so that is not shared."""
        result, tried = mark_answer(self._loader, name, self._course, self._seed, begin)
        endless = any(trial.run.endless for one in tried for trial in one.failures)
        statement = None
        if identity and tried and not endless and not self._loader.stopped():
            statement = identity.statements.index(tried[0].loaded.statement)  # type: ignore[arg-type]
        return {"result": asdict(result), "statement": statement}

    def _retry(self, name: str, wrong: Sequence[str], begin: Callable[[], None]) -> Message:
        return asdict(retry(self._loader, name, wrong, self._course, self._seed, begin))
