"""What the page To settle asks, and the answers that it offers."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from cardkit.common.usage import UsageError
from cardkit.gradebook.export import Destination
from cardkit.gradebook.people import Directory, Person, words
from cardkit.gradebook.results_folder import ResultsFolder
from cardkit.gradebook.rows import Row

_MOST_OFFERED = 6


class Choice(NamedTuple):
    """A person to offer, and the `answer` that gives the work to them, or to them as well."""

    label: str
    answer: str
    is_a_partner: bool


class KnownClass:
    """The people of the class list, or else those of the gradebook that was last exported to."""

    def __init__(self, marks: ResultsFolder) -> None:
        self.people: Sequence[Person] = marks.class_list or []
        self.source = "the class list"
        self._in_book: dict[str, Row] = {}
        if destination := Destination.last_of(marks.store):
            with suppress(UsageError):  # The page Export says what is wrong with it.
                book, self._in_book = destination.open(marks)
                if not self.people:
                    self.people, self.source = book.people, destination.source.name
        self._directory = Directory(self.people)

    def doubts(self, row: Row) -> list[str]:
        """Return the doubts about whose a row is: the folder's own, and an export's."""
        return list(dict.fromkeys([*row.doubts, *self._as_exported(row).doubts]))

    def strangers(self, row: Row) -> Sequence[str]:
        """Return the partners in a row's readme who would get no mark."""
        return self._as_exported(row).strangers

    def owners(self, row: Row) -> list[Person]:
        """Return those who would get a row's mark."""
        return self._as_exported(row).people

    def choices(self, row: Row) -> Iterator[Choice]:
        """Yield the people whom a doubtful name may mean."""
        if self.doubts(row):
            readme = row.entry.readme
            for person in self._like(row.entry.record.name, readme.name, readme.username):
                yield Choice(self.label(person), self.answer_for(person), is_a_partner=False)
        elif owners := [self.answer_for(person) for person in self.owners(row)]:
            for person in self._like(*self.strangers(row)):
                if (answer := self.answer_for(person)) not in owners:
                    yield Choice(self.label(person), " + ".join([*owners, answer]), True)

    def answer_for(self, person: Person) -> str:
        """Return what to type for a person, which is their name only if nothing else will do."""
        texts = filter(None, [person.username, *sorted(person.logins), person.id])
        return next(
            (text for text in texts if len(self._directory.matching(text)) == 1), person.name
        )

    def label(self, person: Person) -> str:
        """Return a name that tells a person from their namesakes."""
        answer = self.answer_for(person)
        return person.name if answer == person.name else f"{person.name} ({answer})"

    def _as_exported(self, row: Row) -> Row:
        return self._in_book.get(row.entry.key, row)

    def _like(self, *names: str) -> list[Person]:
        """Return those who fit a name, or else those whose names share the most words with one."""
        if fitting := [person for name in names for person in self._directory.matching(name)]:
            return list(dict.fromkeys(fitting))[:_MOST_OFFERED]
        wanted = set(words(" ".join(names)))
        shared = {person: len(wanted.intersection(words(person.name))) for person in self.people}
        most = max(shared.values(), default=0)
        return [person for person, count in shared.items() if count == most > 0][:_MOST_OFFERED]
