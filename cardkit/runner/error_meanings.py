"""What Python's error messages mean, in a beginner's words. `name_errors` has the NameErrors."""

import re
from dataclasses import dataclass
from enum import StrEnum

WRONG_NUMBER_OF_VALUES = "positional argument|takes exactly|takes no arg|expected at (?:most|least)"
# The first pattern that is found in "Kind: message", a line break and the student's line wins.
# \1 is its first group.
_MEANINGS = (
    (r"^SystemExit", "`exit()` ends the whole program. To leave a function, use `return`."),
    (
        r"^NotImplementedError",
        "This line only marks code that is still to be written. Remove it when yours is there.",
    ),
    (
        r"^(?!SyntaxError|Indent)(\w+)\b.*\nraise \1\b",
        "Your own `raise` stopped this call. Should it stop here, and with this error?",
    ),
    (r"^IndexError: pop from empty", "The list is already empty, so nothing can be taken from it."),
    (
        r"^(?:ValueError: (?:max|min)\(\) .*empty|IndexError: Cannot choose from an empty)",
        "The list is empty here, so there is no item to pick from it.",
    ),
    (
        r"^IndexError: list assignment",
        "The list has no item at that index yet. To make a list longer, use `append`. "
        "If you meant a dictionary, start it as `{}`.",
    ),
    (r"^IndexError: .*(?:cards|deck)", "A card was asked for, and the deck had none to give."),
    (
        r"^IndexError",
        "That index is past the end. Indexes start at 0, so the last is one less than the length.",
    ),
    (
        r"^KeyError",
        "The dictionary has no such key. Test whether a key is there before you read it.",
    ),
    (
        r"^RuntimeError: dictionary changed size",
        "A loop over a dictionary cannot add keys to it, or remove them. Fill a new dictionary.",
    ),
    (
        r"^TypeError: '\w+' object is not callable\n.*\b(\w+)\(\1\)",
        r"`\1` is a variable here, and not a function. It already holds a value, so write `\1` "
        "alone.",
    ),
    (
        r"^AttributeError: A card cannot be changed.*\n.*\.next *=",
        "A card has no link. Put the card in a node, and set the link of that node.",
    ),
    (
        r"^ValueError: invalid literal for int",
        "`int` can only convert text that is a whole number, and this text is not.",
    ),
    (
        r"^ValueError: Unknown format code",
        "That format suits one kind of value only. A plain width, such as `:>3`, suits any.",
    ),
    (
        r"^ValueError: substring not found",
        "`index` raises an error whenever the text does not hold that piece. It never gives -1.",
    ),
    (r"^ValueError: .*not in list", "The list does not hold the item that this line looks for."),
    (
        r"^ValueError: .*values to unpack",
        "The number of names on the left differs from the number of values on the right.",
    ),
    (r"^ValueError: .* is not a (card|rank|suit)", r"There is no such \1."),
    (r"^ValueError: empty range", "There is no number between those limits to pick from."),
    (
        r"^TypeError: (?:iter\(\) returned|.*__iter__\(\) must return)",
        "A loop gets nothing from `__iter__`. It needs a `yield`.",
    ),
    (
        r"^TypeError: (?:exceptions must derive from|catching classes that do not inherit)",
        "Only an error can be raised or caught, such as `ValueError(...)`. A class of your own "
        "becomes one with `(Exception)` after its name.",
    ),
    (r"^ZeroDivisionError", "This line divides by zero."),
    (
        r"^AttributeError: 'NoneType' .* attribute '(?!append|extend|pop|strip|remove)(\w+)'",
        r"The value before `.\1` is `None`, and `None` has no `.\1`.",
    ),
    (
        r"^(?:Type|Attribute)Error: .*NoneType",
        "A value on this line is `None`. You get `None` from a function that has no `return`, "
        "and from list methods such as `append` and `extend`.",
    ),
    (
        r"^TypeError: (?:.* indices must be integers.*float|'float' object cannot be interp)",
        "This needs a whole number. `/` always gives a decimal, and `//` gives a whole number.",
    ),
    (
        r"^TypeError: slice",
        "The ends of a slice must be whole numbers. Is one a letter, or a decimal from `/`?",
    ),
    (
        r'^TypeError: can only concatenate str \(not "list"',
        "A text cannot be joined to a whole list. Do you mean one of its items, or each of them?",
    ),
    (
        r"^TypeError: .* indices must be integers.*not str",
        "An index must be a whole number, and this one is text. `int(...)` turns digits into one. "
        "To look things up by words, you need a dictionary.",
    ),
    (
        r"^TypeError: .* indices must be integers",
        "An index must be a whole number. `for item in items` gives you the items themselves, "
        "not their indexes.",
    ),
    (
        r"^TypeError: (?:can only concatenate str|sequence item \d+: expected str)",
        "Only text can be joined to text. Turn the other value into text with `str(...)` first.",
    ),
    (
        r"^TypeError: can only concatenate list",
        "`+` joins a list only to another list. Square brackets make a list of a single item.",
    ),
    (
        r"^TypeError: (?:unsupported operand|'.+' not supported between).*'str'",
        'This mixes text with another kind of value. `"2"` is text and `2` is a number. '
        "`int(...)` and `str(...)` convert between them.",
    ),
    (
        r"^TypeError: (?:unsupported operand|'.+' not supported between)",
        "That operator does not work on these two kinds of value.",
    ),
    (
        r"^TypeError: .*'(?:builtin_function_or_method|function|method)'",
        "A function is named here but not called. A call needs round brackets: `name(...)`.",
    ),
    (
        r"^TypeError: '\w+' object is not callable",
        "Round brackets call a function, and this value is not one. An index needs square "
        "brackets. Or has one of your variables taken a function's name, such as `list`?",
    ),
    (
        r"^TypeError: 'int' object is not iterable\nfor \w+ in (?:\w+|len\(.*) *:",
        "A `for` loop cannot go over a number. To repeat that many times, use `range(...)`.",
    ),
    (
        r"^TypeError: '\w+' object is not iterable\n[^=]*\+=",
        "`+=` on a list needs another list on its right. To add a single item, use `append`.",
    ),
    (
        r"^TypeError: (?:'Card' object is not (?:iterable|subscriptable)|object of type 'Card')",
        "This line needs a list, and has a single card. Was one hand given where a list of all "
        "the hands is needed, or one card in place of a hand?",
    ),
    (
        r"^TypeError: (?:'\w+' object is not (?:iterable|subscriptable)|object of type .* no len)",
        "This line treats a single value as if it were a list.",
    ),
    (
        r"^TypeError: \w+\.\w+\(\) takes 0 positional",
        "A method is given its own object first. Its `def` line needs `self` as a parameter.",
    ),
    (
        r"^TypeError: '\w+' object cannot be interpreted as an integer",
        "This needs a whole number. For the indexes of a list, write `range(len(items))`.",
    ),
    (
        r"^TypeError: .*missing \d+ required",
        "This call leaves out a value that the function needs. The message names its parameter.",
    ),
    (
        r"^TypeError: .*(?:append|add)\(\) takes exactly one argument \([2-9]",
        "This takes only one item. Several values make one if they stand in brackets of their own.",
    ),
    (
        rf"^TypeError: .*(?:{WRONG_NUMBER_OF_VALUES})",
        "A function is given too many or too few values in this call.",
    ),
    (
        r"^TypeError: '(?:str|tuple)' object does not support item",
        "A text or a tuple can never be changed in place. Build a new one from the parts.",
    ),
    (r"^TypeError", "A value on this line is not of the kind that is needed there."),
    (
        r"^AttributeError: .*no attribute '(\w+)'",
        r"This asks a value for `.\1`, and that value has no `.\1`. Check the spelling, "
        "and what kind of value it is.",
    ),
    (
        r"^ValueError",
        "A function on this line cannot use a value that it is given. The message says why.",
    ),
    (r"^AssertionError", "The condition after `assert` is false."),
    (r"^(?:ModuleNotFound|Import)Error", "Python cannot find what this line imports."),
    (
        r"^MemoryError: the list is read while it grows",
        "This line adds to a list while it is still reading from that list, so it never gets to "
        "the end. Work out all the new items first, and then add them.",
    ),
    (r"^MemoryError", "This line asks for more memory than the computer has."),
    (r"^OverflowError", "A number on this line has grown too large."),
    (r"^FileNotFoundError", "There is no file or folder of that name here."),
    (r"^RecursionError", "A function keeps calling itself, and never gets to a case that returns."),
    (r"^KeyboardInterrupt", "You stopped the cell while it was at this line. Nothing is broken."),
    (r"^StdinNotImplementedError", "Nobody can type a reply to `input()` here."),
    (
        r"^IndentationError: expected an indented block",
        "A line that ends in `:` needs at least one line under it, four spaces further right.",
    ),
    (
        r"^IndentationError: unexpected indent",
        "This line starts further right than the one before, with no `:` to ask for that.",
    ),
    (r"^IndentationError", "This line does not start level with any of the lines above it."),
    (r"^TabError", "Some of these lines start with a tab and some with spaces. Use spaces only."),
    (r"^SyntaxError.*\nelse +if\b", "Python writes `else if` as one word: `elif`."),
    (r"^SyntaxError.*\nelse +[^:]", "`else` takes no test. For a further test, write `elif`."),
    (r"^SyntaxError: expected ':'", "This line needs a `:` at its end."),
    (
        r"^SyntaxError: .*(?:Maybe you meant '=='|perhaps you meant .==)|"
        r"^SyntaxError: invalid syntax\n(?:el)?(?:if|while) .*[^=!<>]=[^=<>]",
        "`=` stores a value under a name. To compare two values, write `==`.",
    ),
    (r"^SyntaxError: cannot assign", "The left side of `=` must be a name, or an item of a list."),
    (r"^SyntaxError: '(.)' was never closed", r"This `\1` is opened, and never closed."),
    (
        r"^SyntaxError: (?:unmatched|closing parenthesis) '(.)'",
        r"This `\1` has no opening bracket of its kind. Count the brackets on this line.",
    ),
    (r"^SyntaxError: unterminated", "A text starts on this line, and has no quote to end it."),
    (
        r"^SyntaxError: invalid character '[“”‘’]'",
        "This is a curly quote, as a word processor writes it. Type a straight one in its place.",
    ),
    (
        r"^SyntaxError: invalid (?:non-printable )?character",
        "Python does not know the marked character, which often comes from pasting. Type it anew.",
    ),
    (
        r"^SyntaxError: invalid (?:decimal|imaginary) literal",
        'A name cannot start with a digit. If this is text, such as "10H", put quotes round it.',
    ),
    (
        r"^SyntaxError: '(return|yield)' outside",
        r"`\1` only works inside a function. Does this line start further right than its `def`?",
    ),
    (r"^SyntaxError: '(break|continue)'", r"`\1` only works inside a loop."),
    (r"^SyntaxError: Missing parentheses", "`print` needs round brackets: `print(...)`."),
    (r"^SyntaxError: .*forgot a comma", "Two values stand side by side. Is a comma missing?"),
    (
        r"^SyntaxError: .*\n(else|elif|except)\b",
        r"`\1` must start level with the line that it belongs to, with only that block between.",
    ),
    (
        r"^SyntaxError",
        "Python cannot read this line, so it ran none of the cell. "
        "Look at the mark, and at the line before.",
    ),
)


class ErrorCause(StrEnum):
    """The causes that the values on a failing line can show. Each is an id of a verdict."""

    HIDDEN_NAME = "hidden-name"
    UNKNOWN_NAME = "unknown-name"
    NO_VALUE_YET = "no-value-yet"
    NO_SUCH_ATTRIBUTE = "no-such-attribute"
    USES_NONE = "uses-none"
    WRONG_BRACKETS = "wrong-brackets"
    WRONG_KIND_OF_VALUE = "wrong-kind-of-value"
    INDEX_INTO_EMPTY = "index-into-empty"
    INDEX_PAST_THE_END = "index-past-the-end"
    MISSING_KEY = "missing-key"


@dataclass(frozen=True)
class ErrorFact:
    """What was so when an error came. If it `is_enough`, the message's meaning is left out."""

    cause: ErrorCause | None
    words: str
    is_enough: bool = True


def meaning_of(error: str, line: str) -> str:
    """Explain an error's last line, such as "KeyError: 22", given the code that raised it."""
    for pattern, meaning in _MEANINGS:
        if match := re.search(pattern, f"{error}\n{line}"):
            return match.expand(meaning)
    return "Python could not carry out this line."
