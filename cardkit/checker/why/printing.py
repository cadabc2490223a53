"""Explain wrong output by the `print` with which it first goes another way than it should."""

import ast

from cardkit.checker.search.record import Record, Step, statements_in
from cardkit.checker.why import building, contrasts, flow, pictures
from cardkit.checker.why import phrases as say
from cardkit.checker.why.account import Account


def wrong_output(record: Record, wanted: str) -> Account | None:
    """Find the first wrong piece of output, or say why there is no more of it."""
    screen = ""
    for step in record.steps:
        if (text := _printed_by(step)) is None:
            continue
        done, screen = _tidy(screen), screen + text
        if not f"{wanted}\n".startswith(_tidy(screen)):
            return _account(step, text.removesuffix("\n"), wanted[len(done) :])
    return _too_little(record, wanted[len(_tidy(screen)) :].strip("\n").partition("\n")[0])


def _too_little(record: Record, missing: str) -> Account | None:
    call = record.calls[-1]
    prints = [node for node in statements_in(call.source.tree) if _is_a_print(node)]
    outcome = f"does not run, and `{say.shown(missing)}` is never printed."
    if not missing or not call.steps:
        return None
    if account := building.skipped(record, call.steps, prints[::-1], outcome):
        return account
    account = contrasts.short_loop(call.loops[0], is_first=False) if call.loops else None
    return account and account.after(f"The output ends before `{say.shown(missing)}`.")


def _is_a_print(node: ast.stmt) -> bool:
    return isinstance(node, ast.Expr) and "print" in flow.names_read(node)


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
    if habit := _habit_of_print(step, text, right):
        return Account(step, [*facts, habit], "How can it print just what is needed?")
    values = filter(None, map(step.value, step.node.value.args))
    parts = [part for value in values for part in say.operands(value)]
    facts += [f"There {say.holdings(parts)}." if parts else "", flow.why_it_ran(step)]
    question = "What belongs at that point, and when?"
    return Account(step, facts, question, pictures.run_around(step), is_a_trace=True)


def _habit_of_print(step: Step, text: str, right: str) -> str:
    """Say so if `print` itself has added what is wrong, or has been kept from ending a line."""
    call, texts = step.node.value, filter(None, map(_printed_by, step.call.steps))
    if text and not right and not any("\n" in text for text in texts):
        return "Every `print` here has its own `end`, so none ever starts a new line."
    given = filter(None, map(step.value, call.args))
    if "[" not in right and any(type(value.shot.thing) is list for value in given):
        return "`print` shows a list with its brackets and commas."
    if text and right.startswith(text) and all(keyword.arg != "end" for keyword in call.keywords):
        return "But `print` then starts a new line, unless it is told otherwise."
    if len(call.args) > 1 and not call.keywords and text.count(" ") > right.count(" "):
        return "`print` puts a space between the values that commas separate."
    return ""
