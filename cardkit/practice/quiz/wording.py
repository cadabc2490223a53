"""Word a fact as a question, unless it could be read in two ways."""

import ast
import linecache
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass

from cardkit.checker.search.program import Source
from cardkit.common.questions import Option, Question
from cardkit.practice.quiz.facts import Call, Fact, Given, NodeKey
from cardkit.practice.quiz.probes import Site
from cardkit.runner.values import printable

_NTH = ["", "first", "second", "third"]
_MAX_COUNT, _MAX_QUOTE = 15, 60
_OTHER_TIMES = {-1: "That was the value one time earlier.", 1: "That comes one time later."}
_LOOP_ENDINGS = {ast.For: ", when it has nothing left", ast.While: ", when its test is false"}


@dataclass(frozen=True)
class QuizItem:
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
    """Return "line 4" if the function `is_alone` in the listing, and else "line 4 of `deal`"."""
    line = f"line {source.line(number).number}"
    return line if is_alone else f"{line} of `{source.code.co_name}`"


def question_about(
    fact: Fact, call: Call, sites: Sequence[Site], is_alone: bool
) -> Question | None:
    """Return None if the fact makes no fair question. `is_alone` is as for `line_name`."""
    if call.has_caught and fact.site.within(ast.Try) and (fact.nth > 1 or fact.kind == "count"):
        return None  # Does a line that raised an error count as one that ran?
    writer = _QuestionWriter(fact, call, sites, is_alone)
    ask = {
        "value": writer.value_of_expression,
        "return": writer.which_return,
        "after": writer.variable_after_line,
        "count": writer.times_run,
        "round": writer.variable_after_turn,
        "exit": writer.which_exit,
    }
    return ask[fact.kind]()


class _QuestionWriter:
    """Has a method for each kind of fact, which returns None if its question would be unfair."""

    def __init__(self, fact: Fact, call: Call, sites: Sequence[Site], is_alone: bool) -> None:
        self._fact, self._call, self._is_alone = fact, call, is_alone
        self._site, self._key, self._nth = fact.site, call.findings[fact].key, _NTH[fact.nth]
        self._sites = [site for site in sites if site.source is fact.site.source]
        self._line = self._line_of(fact.site)
        is_run_once = fact.site.source is call.source and not call.is_recursive
        self._repeats = fact.site.may_repeat or not is_run_once

    def value_of_expression(self) -> Question | None:
        if not _can_be_quoted(self._site) or self._may_recurse():
            return None
        quote = self._site.source.quote(self._site.node)
        when = f", the {self._nth} time that it is worked out" if self._repeats else ""
        return self._about_a_value(f"What does `{quote}` give on {self._line}{when}?")

    def variable_after_line(self) -> Question | None:
        if not self._has_its_own_line() or self._may_recurse():
            return None
        when = f" for the {self._nth} time" if self._repeats else ""
        text = f"What is in `{self._fact.name}` just after {self._line} has run{when}?"
        return self._about_a_value(text)

    def variable_after_turn(self) -> Question | None:
        targets = (site for site in self._site.inside if site.role == "target")
        loop_variables = {site.text for target in targets for site in _all(target)}
        if not self._is_a_simple_loop() or self._fact.name in loop_variables:
            return None
        when = f"after the {self._nth} time round the loop on {self._line}"
        return self._about_a_value(f"What is in `{self._fact.name}` {when}?")

    def times_run(self) -> Question | None:
        count = int(self._key)
        is_fair = self._repeats and count <= _MAX_COUNT and self._site.source in self._call.ran
        if not (is_fair and self._has_its_own_line()):
            return None
        slip = "You are one out. Look again at the first time round and at the last."
        text = f"How many times does {self._line} run, in the whole call?"
        return Question(text, self._key, replies={str(count - 1): slip, str(count + 1): slip})

    def which_return(self) -> Question | None:
        code = self._site.source.code
        if code.co_name in code.co_names:  # It calls itself.
            return None
        returns = [site for site in self._sites if type(site.node) is ast.Return]
        return self._choice_of_line("Which `return` ends the call?", returns)

    def which_exit(self) -> Question | None:
        if not self._is_a_simple_loop():
            return None
        loop = self._site
        exits = [site for site in _all(loop) if _leaves(site, loop)]
        is_endless = any(s.role == "test" and type(s.node) is ast.Constant for s in loop.inside)
        options = exits if is_endless else [loop, *exits]
        return self._choice_of_line(f"Which line ends the loop on {self._line}?", options)

    def _about_a_value(self, text: str) -> Question:
        may_be_a_node = self._key == "None" and self._call.situation.has_nodes
        may_be_a_node = may_be_a_node or isinstance(self._key, NodeKey)
        if may_be_a_node:
            text += " For a node, give the card that it holds."
        replies = {}
        for step, words in _OTHER_TIMES.items():
            if other := self._call.findings.get(self._fact._replace(nth=self._fact.nth + step)):
                replies[other.key] = words
        return Question(text, self._key, replies=replies, may_be_a_node=may_be_a_node)

    def _choice_of_line(self, text: str, sites: Sequence[Site]) -> Question | None:
        if len({site.node.lineno for site in sites}) < max(len(sites), 2):
            return None
        options = []
        for site in sites:
            label = self._line_of(site) + _LOOP_ENDINGS.get(type(site.node), "")
            options.append(Option(f"L{label[1:]}".replace("`", ""), str(site.node.lineno)))
        return Question(text, self._key, options)

    def _line_of(self, site: Site) -> str:
        return line_name(site.source, site.node.lineno, self._is_alone)

    def _has_its_own_line(self) -> bool:
        """Whether the statement, or the head of its block, has one line and has it to itself."""
        number = self._site.node.lineno
        sharers = sum(s.statement is s and s.node.lineno == number for s in self._sites)
        return sharers == 1 == len(self._site.lines) and number != self._site.source.tree.lineno

    def _is_a_simple_loop(self) -> bool:
        """Whether the loop is come to once, and has no `else`."""
        return self._has_its_own_line() and not self._repeats and not self._site.node.orelse

    def _may_recurse(self) -> bool:
        """Whether the site may run again before it has ended, which makes "first" unclear."""
        has_a_call = any(isinstance(site.node, ast.Call) for site in _all(self._site))
        return self._call.is_recursive and has_a_call


def _leaves(site: Site, loop: Site) -> bool:
    is_its_break = type(site.node) is ast.Break and site.loops[-1:] == [loop]
    return is_its_break or type(site.node) is ast.Return


def setting_of(call: Call, nodes: Collection[int], givens: Sequence[Given]) -> list[str]:
    """Return the sentences that come before a question, whose answer needs these nodes."""
    lines = [f"The call is `{call.situation.call}`.", *call.situation.notes_as_far_as(nodes)]
    grouped: dict[str, list[Given]] = {}
    for given in givens:
        grouped.setdefault(_shortened(given.site), []).append(given)
    for text, group in grouped.items():
        values = [given.words for given in group]
        if "(" not in text and len(set(values)) == 1:
            lines.append(f"`{text}` is {values[0]}.")
        else:
            link = "; then " if any(given.changes for given in group) else ", then "
            lines.append(f"`{text}` gives {link.join(values)}.")
    return lines


def _shortened(site: Site) -> str:
    if isinstance(site.node, ast.Call) and (len(site.text) > 45 or site.inside[0].text == "input"):
        return f"{site.inside[0].text}(...)"
    is_one_line = site.node.lineno == site.node.end_lineno and not site.within(ast.JoinedStr)
    return site.source.quote(site.node) if is_one_line else site.text


def _can_be_quoted(site: Site) -> bool:
    node = site.node
    if isinstance(node, ast.Name) or site.within(ast.JoinedStr) or node.lineno != node.end_lineno:
        return False
    quote = site.source.quote(node)
    is_once = site.source.line(node.lineno).text.count(quote) == 1
    return is_once and len(quote) <= _MAX_QUOTE and "`" not in quote


def _all(site: Site) -> list[Site]:
    return [site, *(part for inner in site.inside for part in _all(inner))]
