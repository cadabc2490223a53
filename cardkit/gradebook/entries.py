"""As much of a hand-in as its row needs, so that a whole class fits in memory."""

from dataclasses import dataclass, field, replace
from typing import Self

from cardkit.catalogue.worked import BEGIN
from cardkit.gradebook.store import StudentRecord, digest
from cardkit.marking.hand_ins.readme import Readme
from cardkit.marking.result import Result

# The start of the key of a row that was typed into the sheet, and has no hand-in.
ADDED = "added:"
# Stands for the whole work, among the versions of its answers.
WHOLE = ""


@dataclass(frozen=True)
class Entry:
    """`record` lacks its documents and its verdicts' texts. `lengths` are those of its answers."""

    label: str
    record: StudentRecord
    readme: Readme = Readme()
    readable: bool = False
    from_a_solution: bool = False
    versions: dict[str, str] = field(default_factory=lambda: {WHOLE: ""})
    lengths: dict[str, int] = field(default_factory=dict)

    @property
    def key(self) -> str:
        """What stays the same through every run."""
        return self.record.key

    @property
    def is_added(self) -> bool:
        """Whether it is a row with no hand-in."""
        return self.key.startswith(ADDED)

    @classmethod
    def of(cls, label: str, record: StudentRecord) -> Self:
        """Summarise a record."""
        results = record.results
        brief: dict[str, Result] = {
            name: replace(result, text="", html="", private_text="", private_html="", code="")
            for name, result in results.items()
        }
        return cls(
            label,
            replace(record, documents=[], results=brief, readme=""),
            Readme.parse(record.readme),
            bool(record.documents),
            any(BEGIN in source for one in record.documents for _, source in one.cells),
            {WHOLE: record.version}
            | {name: digest([one.code, one.status]) for name, one in results.items()},
            {name: len(result.code) for name, result in results.items()},
        )

    @classmethod
    def added(cls, key: str, label: str) -> Self:
        """Stand in for the hand-in that a typed row lacks."""
        return cls(label, StudentRecord(key, label, "", "", False, "", "", [], [], {}))
