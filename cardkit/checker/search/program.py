"""An answer's source as a tree of parts, and how an edit is put into it for a moment."""

import ast
import builtins
import linecache
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from types import CodeType, NoneType
from typing import Any

from cardkit.runner.rewriting import Recompilable, swapped_code
from cardkit.runner.source import Line, Place

_NO_VALUES = (ast.stmt, ast.Slice, ast.Starred, ast.FormattedValue, ast.Lambda)

Change = tuple[Any, Any, Any]
"""`container[key] = value`, in a syntax tree. A text stands for the code that it spells."""


class EditKind(Enum):
    """A kind of edit. A lower `rank` is tried first. `words` are a hint, without the new code."""

    BOUNDARY = 0, "Look at the comparison sign. What should happen when both sides are equal?"
    COMPARISON = 1, "Look at the comparison sign. Say in words when the test should be true."
    OPERATOR = 1, "Look at the operator. Work out by hand what it gives in the call that fails."
    CONNECTIVE = 1, "Look at the word that joins the tests. Must all be true, or is one enough?"
    NEGATION = 2, "When is this test true, and when do you want it to be true?"
    CONSTANT = 1, "This fixed value is not the one that is needed."
    BY_ONE = 3, "This number is out by one."
    NAME = 3, "Another of your variables is needed here. What does each hold at this moment?"
    SPELLING = 0, "Compare this name with those that your other lines use."
    VALUE = 5, "Another value is needed here. What does this one hold at this moment?"
    INDEX = 4, "Do you need an index here, an item, a whole list, or its length?"
    DIRECTION = 4, "Look at the end from which this loop starts."
    ATTRIBUTE = 3, "Look at the dots. Follow them one at a time, and see where they lead."
    FUNCTION = 2, "This does another job than the one that you need here."
    ARGUMENTS = 3, "Look at the values: which are there, and in what order?"
    CONVERSION = 4, "This is not the kind of value that is needed here."
    COPY = 4, "This is the list itself. A change to it shows under each of its names."
    SURPLUS = 3, "A part of this expression does harm. Which part would you not miss?"
    NEEDLESS_TEST = 4, "Which cases should this test keep out? Does the task have any?"
    EMPTY = 5, "Does this test do the right thing when there is nothing there?"
    INDENTATION = 2, "Look at the indentation. Under which `if` or loop does this line belong?"
    ORDER = 3, "This line runs at the wrong moment. What should come just before and after it?"
    REMOVAL = 4, "What would happen without this line?"
    KEYWORD = 2, "Look at the first word of the line. Where should your code go on from here?"
    UPDATE = 2, "Should this replace the old value, or build on it?"
    UNUSED = 3, "This works out a value. Where does that value go?"
    TOO_FAR = 2, "Follow the dots one at a time. Does the last one go too far?"
    TOO_NEAR = 3, "Do you need this object itself, or something that it holds?"
    LOOKUP = 3, "Square brackets look something up. Do you need that here?"
    SLICE = 2, "A slice starts at its first number, and stops just before its second."
    INDEXES = 2, "The first index picks a row. The second picks an item of that row."
    SIDES = 3, "What is on the left comes first."
    PIECES = 2, "A loop over a text gets one character at a time."
    BRACKETS = 1, "`*`, `/` and `%` are worked out before `+` and `-`, and `and` before `or`."
    CAPITALS = 2, "Two texts are equal only if they have the same capitals."
    UNTIDY = 4, "This value needs some preparation before it is used."
    OWNER = 0, "What an object holds is reached through `self`."
    NO_UPDATE = 3, "A line is missing that gives this variable its next value."
    LEFT_OVER = 3, "When the loop is over, one last piece of work is still to do."
    NO_BREAK = 4, "Once this has happened, the loop has done its job."
    NO_ELSE = 3, "Should the last line of the turn also run when that test was true?"
    NO_RESET = 4, "When this test fails, what has been gathered so far may no longer count."
    NO_EXIT = 4, "Once this test has failed, the loop has done its job."
    END = 4, "Look at the order in which the pieces arrive, and at the end to which each goes."
    NESTING = 4, "Which loop must finish all its turns for each single turn of the other?"
    MIXED_UP = 3, "Two of your parameters have swapped their parts."
    ROUNDING = 0, "Work it out by hand for a number that divides exactly, and one that does not."
    TOO_LATE = 4, "This reads a value that an earlier line has changed. Which value does it need?"
    SWAPPED = 2, "Two of these values are each in the other's place."
    RECURSION = 3, "This piece is a smaller task of the same kind. What can work that out?"
    QUOTES = 1, "Quotes make a text of a digit, and no text is equal to a number."
    NOT_PASSED_ON = 2, "A call that leaves a value out gets the default from the `def` line."
    # Only a hole or a piece of the reference leads to these.
    TERM = 6, "Work out by hand what this must give, and from which of your variables."
    TEST = 6, "Say in words when the test should be true. Does your code say the same?"
    TOO_WIDE = 6, "This test is true too often. What else must hold?"
    TOO_NARROW = 6, "This test is true too seldom. Which case does it miss?"
    NO_GUARD = 6, "This line should run only at some times. What tells those from the others?"
    NO_FILTER = 6, "Not every item belongs in the result. What tells those that do from the others?"
    UNPREPARED = 6, "This value needs some preparation before the rest of the work begins."
    NO_CASE = 6, "Some calls need a case of their own, before the rest of the work begins."
    NO_STEP = 6, "A step is missing here. Go through the task, and tick off what your code does."
    # Only a recognised slip leads to these.
    ASSIGNMENT = 0, "Do you mean to ask about a value here, or to store one?"
    CALL = 0, "Compare this with other places where you use a method. What follows the name?"
    TWO_STEPS = 0, "This needs two steps: one that changes the list, and one that uses it."
    WHOLE_TESTS = 0, "Each side of `or` and `and` must make sense as a test when read alone."
    ENDING = 0, "Once this case is dealt with, nothing further should happen in the call."

    def __init__(self, rank: int, words: str) -> None:
        self.rank, self.words = rank, words

    @property
    def is_large(self) -> bool:
        """Whether only `larger_edits.py` makes such an edit."""
        return self.rank == EditKind.TERM.rank


@dataclass(frozen=True, eq=False)
class SourceNode:
    """A node of a function's syntax tree, which can say where it stands."""

    source: "Source"
    node: Any

    @property
    def place(self) -> Place:
        """Where the node begins."""
        return self.source.place(self.node)

    @property
    def line(self) -> Line:
        """That line, as the student sees it."""
        return self.source.line(self.node.lineno)


@dataclass(frozen=True, eq=False)
class Edit(SourceNode):
    """A small change to one function. `node` is the part that it calls into question."""

    node: ast.expr | ast.stmt
    kind: EditKind
    changes: tuple[Change, ...]
    # The variable that a new line is about.
    subject: str = ""
    # If it mends one slip in several places, the edit of each.
    repeats: tuple["Edit", ...] = ()
    # The new code in a hole, and any other that would do as well, the likeliest first.
    fillings: tuple[ast.expr, ...] = ()

    @contextmanager
    def in_the_tree(self) -> Iterator[bool]:
        """Change the function's syntax tree for the block. Yield whether the new code parses."""
        before = [(box, key, box[key]) for box, key, _ in self.changes]
        try:
            try:
                for box, key, value in self.changes:
                    box[key] = _parsed(value, box[key]) if isinstance(value, str) else value
                parses = True
            except SyntaxError:
                parses = False
            yield parses
        finally:
            for box, key, value in reversed(before):
                box[key] = value

    def compiled(self) -> CodeType | None:
        """Return the function's code with the edit, if that gives a program."""
        with self.in_the_tree() as parses:
            return self.source.compiled() if parses else None

    @contextmanager
    def applied(self) -> Iterator[bool]:
        """Give the student's function the edited code for the block. Yield whether that worked."""
        with self.in_the_tree() as parses:
            edited = self.source.compiled() if parses else None
            with swapped_code({self.source.function: edited}):
                yield edited is not None


class Source(Recompilable):
    """One of the student's functions, and the parts of its syntax tree."""

    @cached_property
    def types(self) -> dict[ast.AST | str, set[type]]:
        """The types that each expression, and each variable by name, has been seen to have."""
        return defaultdict(set)

    @cached_property
    def at_hand(self) -> dict[ast.AST, set[str]]:
        """The variables that have been seen to have a value at each statement."""
        return defaultdict(set)

    def may_be(self, key: ast.AST | str, *kinds: type) -> bool:
        """Whether a value has been seen to be of one of these kinds, or nothing tells."""
        seen = self.types.get(key, set()) - {NoneType}
        return not seen or any(issubclass(kind, kinds) for kind in seen)

    def place(self, node: ast.expr | ast.stmt) -> Place:
        """Return where a node begins."""
        return self.code.co_filename, node.lineno

    def holds(self, place: Place) -> bool:
        """Whether a line is in the function's body."""
        file, number = place
        first, last = self.tree.lineno, self.tree.end_lineno or 0
        return file == self.code.co_filename and first < number <= last

    def line(self, number: int) -> Line:
        """Return a line as the student sees it."""
        return Line.of(self.code, number)

    def quote(self, node: ast.expr | ast.stmt) -> str:
        """Return the first line of a node, in the student's own spelling."""
        text = linecache.getline(self.code.co_filename, node.lineno).encode("utf-8", "replace")
        end = node.end_col_offset if node.end_lineno == node.lineno else None
        return text[node.col_offset : end].decode("utf-8", "ignore").strip()

    def parts(self) -> Iterator["CodePart"]:
        """Yield every statement and expression of the body, the outer ones first."""
        return _parts(self, self.tree, None, ["body"])

    @property
    def variables(self) -> list[str]:
        """The names of the parameters and the local variables."""
        stored = (
            node.arg if isinstance(node, ast.arg) else node.id
            for node in ast.walk(self.tree)
            if isinstance(node, ast.arg) or isinstance(node, ast.Name) and _is_stored(node)
        )
        return list(dict.fromkeys(stored))

    @property
    def unknown_names(self) -> list[str]:
        """The names that are used, and are nowhere given a value."""
        known = {
            *self.variables,
            *self.code.co_freevars,
            *self.function.__globals__,
            *dir(builtins),
        }
        used = (node.id for node in ast.walk(self.tree) if isinstance(node, ast.Name))
        return [name for name in dict.fromkeys(used) if name not in known]


@dataclass(frozen=True, eq=False)
class CodePart(SourceNode):
    """A node, and where it sits: at `box[key]`, inside the part `parent`."""

    box: Any
    key: Any
    parent: "CodePart | None"

    @property
    def text(self) -> str:
        """The node as Python."""
        return ast.unparse(self.node)

    @property
    def is_statement(self) -> bool:
        """Whether the node is a statement, and not an expression."""
        return isinstance(self.node, ast.stmt)

    @property
    def gives_a_value(self) -> bool:
        """Whether the node is an expression whose value is used, other than by calling it."""
        is_read = isinstance(getattr(self.node, "ctx", ast.Load()), ast.Load)
        is_a_piece = isinstance(self.node, _NO_VALUES) or self.is_the("func")
        return is_read and not (is_a_piece or isinstance(self.above, ast.Expr | ast.JoinedStr))

    @property
    def is_a_test(self) -> bool:
        """Whether the node is the test of an `if` or a `while`, in a comprehension too."""
        loops = getattr(self.above, "generators", ())
        return self.is_the("test") or any(self.box is loop.ifs for loop in loops)

    def may_be(self, *kinds: type) -> bool:
        """Whether an edit that needs a value of one of these kinds is worth trying here."""
        return self.source.may_be(self.node, *kinds)

    def is_the(self, field: str) -> bool:
        """Whether the node is this field of the one above, such as the "iter" of a loop."""
        return getattr(self.above, field, None) is self.node

    @property
    def above(self) -> ast.AST:
        """The node that holds this one."""
        return self.parent.node if self.parent else self.source.tree

    @property
    def statement(self) -> "CodePart":
        """The innermost statement that this is, or is a part of."""
        return self.parent.statement if self.parent and not self.is_statement else self

    def outwards(self) -> Iterator["CodePart"]:
        """Yield this part, and then those that it is inside."""
        yield self
        yield from self.parent.outwards() if self.parent else ()

    def edit(self, kind: EditKind, *changes: Change) -> Edit:
        """Return an edit that calls this part into question."""
        return Edit(self.source, self.node, kind, changes)

    def becomes(self, kind: EditKind, new: str | ast.AST) -> Edit:
        """Return the edit that puts something else in this part's place."""
        return self.edit(kind, (self.box, self.key, new))


def _is_stored(node: ast.Name) -> bool:
    return isinstance(node.ctx, ast.Store)


def _parts(
    source: Source, owner: ast.AST, parent: CodePart | None, fields: list[str]
) -> Iterator[CodePart]:
    for field in fields:
        value = getattr(owner, field, None)
        box = value if isinstance(value, list) else vars(owner)
        for key, node in enumerate(value) if isinstance(value, list) else [(field, value)]:
            if isinstance(node, ast.AST):
                part = CodePart(source, node, box, key, parent)
                if is_part := isinstance(node, ast.expr | ast.stmt):
                    yield part
                inner = [name for name in node._fields if name not in ("annotation", "returns")]
                yield from _parts(source, node, part if is_part else parent, inner)


def _parsed(text: str, old: Any) -> ast.AST:
    """Parse a statement, an expression or a target, to stand on the line of the old one."""
    is_target = isinstance(getattr(old, "ctx", None), ast.Store)
    new: Any = ast.parse(f"{text} = 0" if is_target else text).body[0]
    new = new.targets[0] if is_target else new if isinstance(old, ast.stmt) else new.value
    for node in ast.walk(new):
        ast.copy_location(node, old)
    return new  # type: ignore[no-any-return]
