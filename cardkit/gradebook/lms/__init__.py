"""Fill in the gradebooks of Canvas, Moodle, Blackboard and Brightspace, and pack their feedback."""

from collections.abc import Iterable
from pathlib import Path

from cardkit.gradebook.lms import blackboard, brightspace, canvas, moodle
from cardkit.gradebook.lms.book import Book, Feedback, by_username, pack

__all__ = ["SYSTEMS", "Book", "Feedback", "read_book", "write_feedback"]

SYSTEMS = {
    "canvas": "Canvas's gradebook export",
    "moodle": "Moodle's offline grading worksheet",
    "blackboard": "Blackboard's Grade Center download",
    "brightspace": "Brightspace's grades export",
}
# Each module has the functions `read` and `address`.
_MODULES = {
    "canvas": canvas,
    "moodle": moodle,
    "blackboard": blackboard,
    "brightspace": brightspace,
}


def read_book(system: str, path: Path, column: str | None = None) -> Book:
    """Read the file that the instructor exported. `column` names the assignment."""
    book: Book = _MODULES[system].read(path, column)
    return book


def write_feedback(system: str, feedbacks: Iterable[Feedback], out: Path) -> list[str]:
    """Write the ZIP that the system takes back, and say where it goes and whom it leaves out."""
    feedbacks = list(feedbacks)
    parcels, advice = _MODULES[system].address(feedbacks)
    if not feedbacks:
        advice = "It is empty, as no mark was filled in."
    elif not parcels:
        parcels = by_username(feedbacks)
        advice = (
            f"The pages are named by username, to be sent one by one: {system.title()} takes "
            "feedback in bulk only for files from its own download."
        )
    pack(parcels, out)
    reached = {person for parcel in parcels for person in parcel.people}
    left_out = [
        f"  {person.name} ({feedback.page.name})"
        for feedback in feedbacks
        for person in feedback.people
        if person not in reached
    ]
    title = f"Not in {out.name}, as {system.title()} has no place for them. Send these yourself:"
    return [f"Feedback: {out}", advice, *([title, *left_out] if left_out else [])]
