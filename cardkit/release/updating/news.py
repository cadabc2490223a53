"""Tell a student what a start has done to their work folder, and what is waiting."""

from dataclasses import dataclass, field

from cardkit.common.wording import counted
from cardkit.release.updating.corrections import COPIES


@dataclass
class News:
    """All are by the file's name. A `refusal` says why nothing was taken from the source."""

    added: list[str] = field(default_factory=list)
    changed: dict[str, str] = field(default_factory=dict)
    failed: dict[str, str] = field(default_factory=dict)
    waiting: list[str] = field(default_factory=list)
    held_back: list[str] = field(default_factory=list)
    refusal: str = ""

    def done(self) -> list[str]:
        """Return the lines that say what has happened."""
        notebooks = sum(name.endswith(".ipynb") for name in self.added)
        added = _some(notebooks, "notebook") + _some(len(self.added) - notebooks, "other file")
        first = f"Added {' and '.join(added)}." if added else "Nothing new to add."
        if self.changed:
            lines = [f"{first} Corrected {counted(len(self.changed), 'file')}:"]
            lines += [f"  {name}: {words}" for name, words in self.changed.items()]
            lines += [f"Copies from before the update are in {COPIES}/."]
        else:
            lines = [f"{self.refusal or first} No file of yours was changed."]
        return lines + [f"Left as it is: {name} {why}." for name, why in self.failed.items()]

    def offer(self) -> str:
        """Return a sentence about what an update would bring, if anything."""
        notebooks = sum(name.endswith(".ipynb") for name in self.held_back)
        parts = _some(notebooks, "new notebook")
        parts += [f"corrections to {one}" for one in _some(len(self.waiting), "file")]
        if not parts and not self.held_back:
            return ""
        return f"An update is waiting{', with ' if parts else ''}{' and '.join(parts)}."


def _some(number: int, noun: str) -> list[str]:
    return [counted(number, noun)] if number else []
