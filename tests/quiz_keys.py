"""Check a quiz's keys from the words of its questions, with none of the code that made them.

The answer's text gets a call of `SEE` where a question points, and is run again as a new cell.
"""

import ast
import builtins
import re
import sys
from contextlib import contextmanager, redirect_stdout
from io import StringIO
from textwrap import dedent

from cardkit.checker import Attempt
from cardkit.checker.attempt import run_trial
from cardkit.runner import Budget
from cardkit.runner.chains import Camera, as_card
from cardkit.runner.values import describe
from tests.students import define

NTH = {None: 1, "first": 1, "second": 2, "third": 3}
BUDGET = Budget(steps=300_000, seconds=5)
LINE = r"line (?P<line>\d+)(?: of `\w+`)?"
WHICH, CODE = r"(?P<nth>\w+) time", r"`(?P<code>.+?)`"
FORMS = {
    "value": rf"What does {CODE} give on {LINE}(?:, the {WHICH} that it is worked out)?\?",
    "after": rf"What is in {CODE} just after {LINE} has run(?: for the {WHICH})?\?",
    "round": rf"What is in {CODE} after the {WHICH} round the loop on {LINE}\?",
    "count": rf"How many times does {LINE} run, in the whole call\?",
    "exit": rf"Which line ends the loop on {LINE}\?",
    "return": r"Which `return` ends the call\?",
    "deletion": r"Which .* would go wrong without lines? (?P<line>\d+)(?: and (?P<last>\d+))?\?",
}


def fault_in(item, source, exercise, seed, extra=None):
    """Return what is wrong with a question, or "". `extra` are further variables of the cell."""
    kind, words = next(
        (kind, found) for kind in FORMS if (found := re.match(FORMS[kind], item.question.text))
    )
    lines = dedent(source).lstrip("\n").split("\n")
    if kind == "deletion":
        return _fault_in_deletion(item, words, lines, exercise, seed, extra)
    _insert_probes(kind, words, item, lines)
    answer = _defined(lines, exercise, extra)
    keys, own = set(), None
    for part, case, is_asked in _cases(exercise, item, seed):
        calls = _sightings(part, answer, case, seed)
        found = [_key(kind, words, item, seen) for seen in calls]
        keys.update(found)
        own = found[item.call] if is_asked and item.call < len(found) else own
        if own is not None and len(keys - {None}) > 1:
            break
    if own != item.question.answer:
        return f"the key is {item.question.answer}, and running it gives {own}"
    return "" if len(keys - {None}) > 1 else "every input gives the same"


def _defined(lines, exercise, extra):
    unchanged = dict.fromkeys(("SEE", "EACH", "TEST"), lambda value, *_: value)
    with _builtins(**unchanged), redirect_stdout(StringIO()):
        variables = define("\n".join(lines))
    variables.update(
        {name: value for name, value in (extra or {}).items() if name not in variables}
    )
    return variables[exercise.name]


def _cases(exercise, item, seed):
    """Yield each part with the index of each of its cases, the question's own first."""
    found = [
        (part, index, (part.name, index) == item.case)
        for part in exercise.parts or [exercise]
        for index in range(len(Attempt(part, part.reference, seed).cases))
    ]
    return sorted(found, key=lambda one: not one[2])


def _insert_probes(kind, words, item, lines):
    tree = ast.parse("\n".join(lines))
    statements = {node.lineno: node for node in ast.walk(tree) if isinstance(node, ast.stmt)}

    def wrap(node, opening, closing):
        for row, column, text in (
            (node.end_lineno, node.end_col_offset, closing),
            (node.lineno, node.col_offset, opening),
        ):
            line = lines[row - 1].encode()
            lines[row - 1] = (line[:column] + text.encode() + line[column:]).decode()

    def watch_loop(loop, seen):
        if isinstance(loop, ast.For):
            wrap(loop.iter, "EACH((", f"), lambda: {seen})")
        else:
            wrap(loop.test, "TEST((", f"), lambda: {seen})")

    if kind in ("exit", "return"):
        for number in (int(re.search(r"\d+", one.label)[0]) for one in item.question.options):
            if isinstance(statements[number], ast.For | ast.While):
                watch_loop(statements[number], number)
            else:
                wrap(statements[number], f"SEE({number}); ", "")
        return
    number = int(words["line"])
    if kind == "value":
        assert lines[number - 1].count(words["code"]) == 1
        lines[number - 1] = lines[number - 1].replace(words["code"], f"SEE(({words['code']}))")
    elif kind == "after":
        wrap(statements[number], "", f"; SEE({words['code']})")
    elif kind == "count":
        wrap(statements[number], "SEE(0); ", "")
    else:
        watch_loop(statements[number], words["code"])


def _text(value):
    if as_card(value):
        return repr(as_card(value))
    if isinstance(value, dict):
        return repr(value)
    if isinstance(value, list | tuple):
        inside = ", ".join(map(_text, value))
        comma = "," if len(value) == 1 else ""
        return f"[{inside}]" if isinstance(value, list) else f"({inside}{comma})"
    if hasattr(value, "__dict__") or hasattr(value, "__slots__"):  # A node stands for its card.
        names = [*getattr(value, "__dict__", ()), *getattr(value, "__slots__", ())]
        held = [getattr(value, name, None) for name in names]
        cards = [one for one in held if as_card(one) or isinstance(one, int | str)]
        return _text(cards[0]) if cards else "?"
    return f'"{repr(value)[1:-1]}"' if isinstance(value, str) and '"' not in value else repr(value)


def _sightings(part, answer, case, seed):
    """Return what was seen, for each call from outside."""
    calls, roots = [], []
    methods = {
        getattr(getattr(member, "fget", member), "__code__", None)
        for kind in getattr(answer, "__mro__", ())
        for member in vars(kind).values()
    }

    def see(value):
        if calls and len(calls[-1]) < 2_000:
            calls[-1].append(_text(value))
        return value

    def look(get):
        try:
            see(get())
        except NameError:
            see("unset")

    def each(items, get):
        look(get)
        for item in items:
            yield item
            look(get)

    def test(value, get):
        look(get)
        return value

    def profile(frame, event, _):
        outer = frame.f_back
        if event == "call" and frame.f_code in methods and frame not in roots:
            while outer and outer.f_code not in methods:
                outer = outer.f_back
            if outer is None:
                roots.append(frame)
                calls.append([])

    def via(*arguments):
        calls.append([])
        return answer(*arguments)

    with Attempt(part, answer, seed) as attempt, _builtins(SEE=see, EACH=each, TEST=test):
        own = attempt.cases[case]
        attempt.outside.seed(attempt.seed_for(own))
        sys.setprofile(profile if isinstance(answer, type) else None)
        try:
            run_trial(part, answer, own, BUDGET, None if isinstance(answer, type) else via)
        finally:
            sys.setprofile(None)
    return calls if isinstance(answer, type) else calls[:1]


@contextmanager
def _builtins(**functions):
    vars(builtins).update(functions)
    try:
        yield
    finally:
        for name in functions:
            delattr(builtins, name)


def _key(kind, words, item, seen):
    if kind == "count":
        return str(len(seen))
    if kind in ("exit", "return"):
        labels = {re.search(r"\d+", one.label)[0]: one.label for one in item.question.options}
        return labels[seen[-1]] if seen else None
    index = NTH[words["nth"]] - (kind != "round")
    if words["nth"] is None and len(seen) > 1:
        return "more than one value"
    return seen[index] if index < len(seen) else None


def _fault_in_deletion(item, words, lines, exercise, seed, extra):
    """Each option is found again among the cases by its words, and checked without the lines."""

    def label(case):
        given = []
        for name, one in zip(parameters, case.arguments, strict=False):
            photo = Camera().photo({name: one})
            is_chain = photo.pointers.get(name) is not None
            given.append(next(photo.lines()).split("] ", 1)[1] if is_chain else None)
        shown = [
            _text(one) if not isinstance(one, dict) else describe(one) for one in case.arguments
        ]
        return [chain or text for chain, text in zip(given, shown, strict=False)]

    code = _defined(lines, exercise, extra).__code__
    parameters = code.co_varnames[: code.co_argcount]
    del lines[int(words["line"]) - 1 : int(words["last"] or words["line"])]
    answer, failing = _defined(lines, exercise, extra), []
    with Attempt(exercise, answer, seed) as attempt:
        for option in item.question.options:
            chains = re.findall(r"is the chain (.*?None)", option.label)
            inside = option.label.split(", where")[0].partition("(")[2][:-1]

            def fits(case, chains=chains, inside=inside):
                texts = label(case)
                named = [n if t in chains else t for n, t in zip(parameters, texts, strict=False)]
                return inside.startswith(", ".join(named)) and all(c in texts for c in chains)

            cases = [case for case in attempt.cases if fits(case)]
            if not cases:
                return f"no case is {option.label}"
            case = max(cases, key=lambda case: len(str(label(case))))
            failing += [] if attempt.retry(case).passed else [option.label]
    return "" if failing == [item.question.answer] else f"these fail: {failing}"
