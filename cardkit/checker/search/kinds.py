"""The kinds of edit: how likely each is to be the slip, and what a hint may say of it."""

from enum import Enum


class Kind(Enum):
    """Edits of a lower `rank` are tried first. `words` never give the new code."""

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
    ATTRIBUTE = 3, "Look at the dots. Follow them one at a time, and see where they lead."
    FUNCTION = 2, "This does another job than the one that you need here."
    ARGUMENTS = 3, "Look at the values: which are there, and in what order?"
    CONVERSION = 4, "This is not the kind of value that is needed here."
    COPY = 4, "This is the list itself. A change to it shows under each of its names."
    SURPLUS = 3, "A part of this expression does harm. Which part would you not miss?"
    EMPTY = 5, "Does this test do the right thing when there is nothing there?"
    INDENTATION = 2, "Look at the indentation. Under which `if` or loop does this line belong?"
    ORDER = 3, "This line runs at the wrong moment. What should come just before and after it?"
    REMOVAL = 4, "What would happen without this line?"
    KEYWORD = 2, "Look at the first word of the line. Where should your code go on from here?"
    UPDATE = 2, "Should this replace the old value, or build on it?"
    UNUSED = 3, "This works out a value. Where does that value go?"
    # Only a recognised slip leads to these.
    ASSIGNMENT = 0, "Do you mean to ask about a value here, or to store one?"
    CALL = 0, "Compare this with other places where you use a method. What follows the name?"
    TWO_STEPS = 0, "This needs two steps: one that changes the list, and one that uses it."
    WHOLE_TESTS = 0, "Each side of `or` and `and` must make sense as a test when read alone."
    ENDING = 0, "Once this case is dealt with, nothing further should happen in the call."

    def __init__(self, rank: int, words: str) -> None:
        self.rank, self.words = rank, words
