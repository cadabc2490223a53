"""Reply to what a program asks besides its game: pauses, a name, and questions of yes or no."""

import re

YES_OR_NO = re.compile(r"\b(?:y|yes)\W{0,3}(?:/|or)\W{0,3}(?:n|no)\b", re.IGNORECASE)
_ANOTHER_GO = re.compile(r"\b(?:again|another|more|replay|restart|new game)\b", re.I)
_TO_LEAVE = re.compile(r"\b(?:quit|exit|stop)\b", re.I)
_ASKS_WHETHER = re.compile(
    r"(?:^|[.!,] +)\W*(?:are|do|did|have|is|was|would|shall|should|want|ready|play|am)\b[^.?]*\?",
    re.I,
)
_PAUSE = re.compile(
    r"\b(?:press|hit|tap)\W+(?:the )?(?:enter|return|any)|\b(?:enter|return)\W+(?:to|when|for)\b",
    re.I,
)
_PASSWORD = re.compile(r"""\b(?:type|enter|say) +['"](\w+)['"] +(?:to|when|if|once)\b""", re.I)


def question_on(screen: str) -> str:
    """Return the question at the foot of a screen. Of a bare `>`, that is the line above too."""
    *above, last = screen.rstrip().split("\n")[-2:]
    return last if re.search(r"[^\W\d]{3}", last) else " ".join([*above, last])


def small_talk(question: str, is_over: bool) -> str | None:
    """Return the reply that gets on with the game, or ends it once it `is_over`.

    Return None if the question is none of the usual ones.
    """
    if YES_OR_NO.search(question) or _ASKS_WHETHER.search(question):
        declines = is_over if _ANOTHER_GO.search(question) else _TO_LEAVE.search(question)
        reply = "no" if declines else "yes"
        return reply if re.search(r"\byes\b", question, re.I) else reply[0]
    if _PAUSE.search(question):
        return ""
    if (password := _PASSWORD.search(question)) and not _TO_LEAVE.search(question):
        return password[1]
    return "Pat" if re.search(r"\byour name\b|\bname *[:?]", question, re.I) else None
