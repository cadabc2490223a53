"""Word a fact as a question, unless it could be read in two ways."""

import ast
import linecache
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from cardkit.checker.search.program import Source
from cardkit.common.questions import Option, Question
from cardkit.practice.quiz.facts import Call, Fact, NodeKey
from cardkit.practice.quiz.probes import Site
from cardkit.runner.values import printable

_NTH = ["", "first", "second", "third"]
_MAX_COUNT, _MAX_QUOTE = 15, 60
_FOR_A_NODE = "For a node, give the card that it holds."


@dataclass(frozen=True)
class Item:
    """A question, after its `setting`. `stepper` opens at the moment that it is about.

    It is about call number `call` of a `case`, given by its exercise and its index. That ran the
    functions of `sources`.
    """

    kind: str
    setting: Sequence[str]
    question: Question
    sources: Sequence[Source]
    stepper: Callable[[], object]
    case: tuple[str, int]
    call: int = 0

    @property
    def listing(self) -> str:
        """The functions, with their lines' numbers."""
        return listing(self.sources)


def listing(sources: Iterable[Source]) -> str:
    """Return functions with the numbers that their cells give to their lines."""
    functions = []
    for source in sources:
        first, last = source.code.co_firstlineno, source.tree.end_lineno or 0
        lines = linecache.getlines(source.code.co_filename)[first - 1 : last]
        margin = len(lines[0]) - len(lines[0].lstrip())
        texts = ((text[margin:] if text[:margin].isspace() else text).rstrip() for text in lines)
        numbered = enumerate(texts, start=source.line(first).number)
        functions.append("\n".join(f"{number:3}  {text}".rstrip() for number, text in numbered))
    return printable("\n\n".join(functions))


def line_name(source: Source, number: int, is_alone: bool) -> str:
    """Such as "line 4", or "line 4 of `deal`" if there are other functions."""
    return f"line {source.line(number).number}" + (
        "" if is_alone else f" of `{source.code.co_name}`"
    )


def is_alone_on_its_line(site: Site, sites: Sequence[Site]) -> bool:
    """Whether a statement, or the head of a block, has one line and has it to itself."""
    node = site.node
    statements = (one for one in sites if one.source is site.source and one.statement is one)
    sharers = sum(one.node.lineno == node.lineno for one in statements)
    return sharers == 1 == len(site.lines) and node.lineno != site.source.tree.lineno


def question_about(
    fact: Fact, call: Call, sites: Sequence[Site], is_alone: bool
) -> Question | None:
    """Return None if the fact makes no fair question."""
    site, key = fact.site, call.findings[fact].key
    line = line_name(site.source, site.node.lineno, is_alone)
    is_root = site.source is call.source and not call.is_recursive
    repeats = site.may_repeat or not is_root
    nth = _NTH[fact.nth]
    may_be_a_node = key == "None" and call.situation.has_nodes
    note = f" {_FOR_A_NODE}" if isinstance(key, NodeKey) or may_be_a_node else ""
    if call.has_caught and site.within(ast.Try) and (fact.nth > 1 or fact.kind == "count"):
        return None  # Does a line that raised an error count as one that ran?
    if fact.kind == "value":
        if not _can_be_quoted(site) or call.is_recursive and _has_a_call(site):
            return None
        when = f", the {nth} time that it is worked out" if repeats else ""
        text = f"What does `{site.source.quote(site.node)}` give on {line}{when}?{note}"
        return Question(text, key, replies=_neighbours(fact, call))
    if fact.kind == "return":
        returns = [
            one for one in sites if one.source is site.source and type(one.node) is ast.Return
        ]
        text = "Which `return` ends the call?"
        calls_itself = site.source.code.co_name in site.source.code.co_names
        return None if calls_itself else _of_lines(text, key, returns, sites, is_alone)
    if not is_alone_on_its_line(site, sites):
        return None
    if fact.kind == "after":
        if call.is_recursive and _has_a_call(site):
            return None
        when = f" for the {nth} time" if repeats else ""
        text = f"What is in `{fact.name}` just after {line} has run{when}?{note}"
        return Question(text, key, replies=_neighbours(fact, call))
    if fact.kind == "count":
        is_fair = repeats and int(key) <= _MAX_COUNT and site.source in call.ran
        slip = "You are one out. Look again at the first time round and at the last."
        replies = {str(int(key) + step): slip for step in (-1, 1)}
        text = f"How many times does {line} run, in the whole call?"
        return Question(text, key, replies=replies) if is_fair else None
    if repeats or site.node.orelse:
        return None
    if fact.kind == "round":
        targets = {one.text for part in site.inside if part.role == "target" for one in _all(part)}
        text = f"What is in `{fact.name}` after the {nth} time round the loop on {line}?{note}"
        return (
            None if fact.name in targets else Question(text, key, replies=_neighbours(fact, call))
        )
    exits = [
        one
        for one in _all(site)
        if type(one.node) is ast.Return or type(one.node) is ast.Break and one.loops[-1:] == [site]
    ]
    is_endless = any(one.role == "test" and type(one.node) is ast.Constant for one in site.inside)
    options = exits if is_endless else [site, *exits]
    return _of_lines(f"Which line ends the loop on {line}?", key, options, sites, is_alone)


def setting_of(call: Call, givens: Sequence[tuple[Site, str]]) -> list[str]:
    """Return the sentences that come before a question."""
    lines = [f"The call is `{call.situation.call}`.", *call.situation.notes]
    grouped: dict[str, list[str]] = {}
    for site, words in givens:
        grouped.setdefault(_shortened(site), []).append(words)
    for text, values in grouped.items():
        if "(" not in text and len(set(values)) == 1:
            lines.append(f"`{text}` is {values[0]}.")
        else:
            link = "; then " if any("leaving" in one for one in values) else ", then "
            lines.append(f"`{text}` gives {link.join(values)}.")
    return lines


def _shortened(site: Site) -> str:
    if isinstance(site.node, ast.Call) and (len(site.text) > 45 or site.inside[0].text == "input"):
        return f"{site.inside[0].text}(...)"
    is_one_line = site.node.lineno == site.node.end_lineno and not site.within(ast.JoinedStr)
    return site.source.quote(site.node) if is_one_line else site.text


def _of_lines(
    text: str, key: str, options: Sequence[Site], sites: Sequence[Site], is_alone: bool
) -> Question | None:
    if len({one.node.lineno for one in options}) < max(len(options), 2):
        return None
    endings = {ast.For: ", when it has nothing left", ast.While: ", when its test is false"}
    labels = (
        line_name(one.source, one.node.lineno, is_alone) + endings.get(type(one.node), "")
        for one in options
    )
    offered = [
        Option(f"L{label[1:]}".replace("`", ""), str(one.node.lineno))
        for one, label in zip(options, labels, strict=True)
    ]
    return Question(text, key, offered)


def _neighbours(fact: Fact, call: Call) -> dict[str, str]:
    replies = {}
    for step, words in (
        (-1, "That was the value one time earlier."),
        (1, "That comes one time later."),
    ):
        if other := call.findings.get(fact._replace(nth=fact.nth + step)):
            replies[other.key] = words
    return replies


def _can_be_quoted(site: Site) -> bool:
    node = site.node
    if isinstance(node, ast.Name) or site.within(ast.JoinedStr) or node.lineno != node.end_lineno:
        return False
    quote = site.source.quote(node)
    is_once = site.source.line(node.lineno).text.count(quote) == 1
    return is_once and len(quote) <= _MAX_QUOTE and "`" not in quote


def _has_a_call(site: Site) -> bool:
    return any(isinstance(one.node, ast.Call) for one in _all(site))


def _all(site: Site) -> list[Site]:
    return [site, *(one for inner in site.inside for one in _all(inner))]
