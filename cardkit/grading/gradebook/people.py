"""The people of a class, as a class list or a gradebook gives them."""

from dataclasses import dataclass, field


@dataclass(eq=False)
class Person:
    """`logins` are usernames, student numbers, and addresses with and without their domain.

    `submitted` is when their work came, in ISO form, if the file says.
    """

    name: str
    id: str = ""
    logins: set[str] = field(default_factory=set)
    groups: set[str] = field(default_factory=set)
    submitted: str = ""
