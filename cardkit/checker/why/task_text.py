"""Find the part of a task's text that some code of the reference is there for."""

import ast
import re
from collections.abc import Iterable, Iterator
from itertools import chain

_SENTENCE_END = re.compile(r"(?<=\S[.?!])(?<!\.\w\.)\s+|:\s+(?=['\"\[({\d-]|\w+\()")
_EXAMPLE = re.compile(r"(['\"\[({\d-]|\w+\().*\b(gives?|becomes?)\b")
_JOINT = re.compile(
    r"[,;] (?=(?:but|or|and|unless|except|even|so|never|not|with|without|in|the \w+ of|\w+ing)\b)"
)
# A clause that names a whole job, or says what the input is like.
_NO_RULE = re.compile(r"^(Return|It returns|… (in which|where|or a))\b|\bis (None|not empty)\b")
_NUMBERS = [
    *("zeros?|negative", "", "two|second|twice|double|odd|even", "three|third"),
    *("four|fourth", "five|fifth", "six|sixth", "seven|seventh", "eight|eighth", "nine|ninth"),
    "ten|tenth",
]
# A pattern of code, and the words in which a task speaks of that.
_NOTIONS = {
    r"\.(is)?(lower|upper)\(": "capitals?|small letters?|case",
    r"sorted\(|\.sort\(": "order|sorted|alphabetical(ly)?",
    r"\.isalpha\(": "letters?|other characters",
    r"\.isdigit\(": "digits?",
    r"\.strip\(|' '": "spaces?",
    r"round\(": "round(ed)?",
    r"^(min|max)\(": "never|at most|at least|above|below|over|more than|negative",
    r" in [\w.]+(\[.*\])?$|set\(": "already|repeats?|repeated|once|twice|again|different",
    r"% 2\b": "odd|even|two",
    r"^(not )?[\w.]+$|len\(.*\) (==|>) 0|[=!]= (''|\[\])": "empty|leave out|leaving out",
}
_SHORTEST_WORD, _STEM, _LONGEST = 3, 5, 140
_VAGUE = {"self", "len", "next", "value", "node", "head", "result", "append", "range", "get", "the"}


def rules_in(text: str) -> list[str]:
    """Return the sentences of a task that are no examples."""
    sentences = _SENTENCE_END.split(" ".join(text.split()))
    return [sentence for sentence in sentences if sentence and not _EXAMPLE.match(sentence)]


def clause_for(code: Iterable[ast.AST], rules: list[str]) -> str:
    """Return the clause that has most in common with the code, unless that is open to doubt.

    A word counts for less, the more clauses have it. The first clause only names the whole job.
    """
    clauses = [*chain.from_iterable(map(_clauses, rules))]
    scores = dict.fromkeys(clauses, 0.0)
    for pattern, weight in dict(chain.from_iterable(map(_cues, code))).items():
        having = [text for text in scores if re.search(rf"(?<!\w)({pattern})(?!\w)", text, re.I)]
        for text in having:
            scores[text] += weight / len(having)
    ranking = sorted(scores, key=scores.__getitem__, reverse=True)
    if len(ranking) < 2 or scores[ranking[0]] < max(1, scores[ranking[1]] + 0.5):
        return ""
    best = ranking[0]
    return "" if best == clauses[0] or len(best) > _LONGEST or _NO_RULE.search(best) else best


def _clauses(sentence: str) -> Iterator[str]:
    """Cut a sentence up, with "…" for the rest of it."""
    pieces = _JOINT.split(sentence)
    for index, piece in enumerate(pieces):
        yield "… " * bool(index) + piece + " …" * (index < len(pieces) - 1)


def _cues(code: ast.AST) -> Iterator[tuple[str, float]]:
    """Yield the words with which a task may speak of some code, each with its weight."""
    text = ast.unparse(code)
    yield from ((words, 1) for pattern, words in _NOTIONS.items() if re.search(pattern, text))
    places = {node.slice for node in ast.walk(code) if isinstance(node, ast.Subscript)}
    for node in (node for node in ast.walk(code) if node not in places):
        match node:
            case ast.Constant(bool(flag)):
                yield str(flag), 0.25
            case ast.Constant(int(number)) if number != 1:
                in_words = _NUMBERS[number] if 0 <= number < len(_NUMBERS) else number
                yield f"(?<![>=] ){number}|{in_words}", 2 if number > 2 else 1
            case ast.Constant(str(literal)) if literal.strip():
                yield re.escape(literal), 2
            case ast.Name(id=name) | ast.Attribute(attr=name):
                words = (word for word in name.split("_") if len(word) >= _SHORTEST_WORD)
                yield from ((rf"{word[:_STEM]}\w*", 0.75) for word in words if word not in _VAGUE)
