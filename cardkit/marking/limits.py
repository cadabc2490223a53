"""How much one hand-in may use."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Limits:
    """Processor seconds for each answer or statement, and megabytes for the whole process."""

    seconds: float = 20
    megabytes: int = 1000
