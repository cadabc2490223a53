"""Explain wrong output by the `print` with which it first goes another way than it should."""

import ast

from cardkit.checker.search.record import Record, Step
from cardkit.checker.why import flow, pictures
from cardkit.checker.why import phrases as say
from cardkit.checker.why.account import Account


def wrong_output(record: Record, wanted: str) -> Account | None:
    """Return None if all that is printed is right as far as it goes."""
    screen = ""
    for step in record.steps:
        if (text := _printed_by(step)) is None:
            continue
        done, screen = _tidy(screen), screen + text
        if not f"{wanted}\n".startswith(_tidy(screen)):
            return _account(step, text.removesuffix("\n"), wanted[len(done) :])
    return None


def _tidy(screen: str) -> str:
    """Spaces at the end of a line do not count, and neither do empty lines at the start."""
    return "\n".join(line.rstrip() for line in screen.lstrip("\n").split("\n"))


def _printed_by(step: Step) -> str | None:
    match step.node:
        case ast.Expr(ast.Call(ast.Name("print"), given, keywords)):
            values = {node: step.value(node) for node in (*given, *(k.value for k in keywords))}
            texts = {node: str(value.shot.plain) for node, value in values.items() if value}
            if len(texts) == len(values):
                options = {"sep": " ", "end": "\n"} | {k.arg: texts[k.value] for k in keywords}
                return options["sep"].join(map(texts.__getitem__, given)) + options["end"]
    return None


def _account(step: Step, text: str, rest: str) -> Account:
    right = rest.partition("\n")[0]
    deed = f"prints `{say.shown(text)}`" if text else "ends a line"
    facts = [say.capital(f"{say.when(step)}{say.line_of(step)} {deed},")]
    if not rest:
        facts += ["when the output is already complete.", flow.why_nothing_stopped_it(step)]
        return Account(step, facts, "When should this line run, and when not?")
    facts.append(
        f"where `{say.shown(right)}` should follow." if right else "where the line should end."
    )
    if habit := _habit_of_print(step.node.value, text, right):
        return Account(step, [*facts, habit], "How can it print just what is needed?")
    values = filter(None, map(step.value, step.node.value.args))
    parts = [part for value in values for part in say.operands(value)]
    facts += [f"There {say.holdings(parts)}." if parts else "", flow.why_it_ran(step)]
    question = "What belongs at that point, and when?"
    return Account(step, facts, question, pictures.run_around(step), is_a_trace=True)


def _habit_of_print(call: ast.Call, text: str, right: str) -> str:
    """Say so if `print` itself has added what is wrong."""
    if text and right.startswith(text) and all(keyword.arg != "end" for keyword in call.keywords):
        return "But `print` then starts a new line, unless it is told otherwise."
    if len(call.args) > 1 and not call.keywords and text.count(" ") > right.count(" "):
        return "`print` puts a space between the values that commas separate."
    return ""
