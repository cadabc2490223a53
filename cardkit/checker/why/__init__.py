"""Say why a call went wrong, from a record of what the student's own code did in it.

The record and its two questions, why this and why not that, follow the Whyline (Ko and Myers, CHI
2004). `search/record.py` makes that record. `flow.py` follows it backwards, and `phrases.py` and
`pictures.py` show its parts. These give an account of it:

    endless.py     A loop or a recursion without end: what stays the same
    omissions.py   Work that is done in vain, or never done. `sharing.py`: one list in two places
    loops.py       A loop that starts, adds or ends at the wrong moment
    best_so_far.py A greatest or least so far that is stuck, or is never looked at
    repairs.py     An edit mends the call: where the two runs part. `gaps.py`: if it adds code
    errors.py      An error: the value behind it, and where that came from
    surprises.py   Python quietly does the unexpected, and does not in the calls that pass
                   `meanings.py`: what the operators and library calls behind that really do
    twins.py       A call that differs in one respect comes out right
    results.py     Failing all those, the line that made the wrong part of the result. It asks
                   `variables.py`, `building.py`, `objects.py`, `links.py` and `arguments.py`
    printing.py    The same for a result that is printed
    misreadings.py Adds what the answer does in place of the task, if an edit of the reference does
                   the same. `task_text.py`: the words of the task that it then overlooks
    contrasts.py   Adds what the right result depends on, and the student's does not
                   `regularities.py`: and what is true of every call
    corrections.py In the place of a mere trace, the value that the reference's run shows to be due
                   `pieces.py`: or what one item of the input, or one step of a case, should do
    conditions.py  Adds what is odd about the test that has led there
"""

import ast
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from cardkit.checker.diagnosis import Depth, Diagnosis, Pointer, Telling, Visit
from cardkit.checker.search.inquiry import Inquiry
from cardkit.checker.search.program import Edit, EditKind
from cardkit.checker.search.record import Record, Step
from cardkit.checker.search.repair import Repair
from cardkit.checker.search.shrinking import smaller_failure
from cardkit.checker.trial import Trial
from cardkit.checker.why import (
    best_so_far,
    conditions,
    contrasts,
    corrections,
    endless,
    errors,
    flow,
    misreadings,
    omissions,
    phrases,
    printing,
    regularities,
    results,
    surprises,
    twins,
    variables,
)
from cardkit.checker.why.account import Account
from cardkit.checker.why.repairs import account_of_edit
from cardkit.common.wording import listed
from cardkit.runner import Halt
from cardkit.runner.error_meanings import ErrorCause
from cardkit.runner.source import Line
from cardkit.runner.values import describe

_ONLY_A_TRACE = "That is where the fault shows. This line may be right, and the cause elsewhere."
_VARIABLES_IN_A_HINT, _MAX_LINES, _PASSES_RECORDED, _OTHERS_TRIED = 5, 2, 6, 5
# What these errors need is a further line or a new name, so an edit could only dodge them.
_PLAIN_ERRORS = (ErrorCause.MISSING_KEY, ErrorCause.HIDDEN_NAME)
_NEW_LINES = (EditKind.NO_UPDATE, EditKind.LEFT_OVER, EditKind.NO_BREAK, EditKind.TOO_LATE)
_BETWEEN_LINES = (EditKind.UNPREPARED, EditKind.NO_CASE, EditKind.NO_STEP)


def explained(inquiry: Inquiry, diagnosis: Diagnosis) -> Diagnosis | None:
    """Return the diagnosis with an account of the run, which takes the place of a mere symptom."""
    is_open = diagnosis.depth is not Depth.CAUSE
    record = inquiry.record(diagnosis.trial) if inquiry.traces else None
    if not record and is_open and inquiry.traces:  # The call may be too long to follow.
        alike = (trial for trial in inquiry.failures if trial.manner == diagnosis.trial.manner)
        record = next(filter(None, map(inquiry.record, islice(alike, _OTHERS_TRIED))), None)
    if record and is_open:
        if not _is_a_plain_error(diagnosis):
            inquiry.go_further()
        record = _clearest(inquiry, record)
    if not record:
        return None
    if account := _proven_account(inquiry, record):
        is_an_edge = diagnosis.depth is Depth.CLUE and bool(record.trial.run.crash)
        told = _told(inquiry, diagnosis, record, account, keeps_words=is_an_edge or not is_open)
        return replace(told, pointer=replace(told.pointer, is_proven=is_open))
    return _unproven(inquiry, diagnosis, record) if is_open else None


def _is_a_plain_error(diagnosis: Diagnosis) -> bool:
    crash = diagnosis.trial.run.crash
    return bool(crash and (crash.cause in _PLAIN_ERRORS or diagnosis.depth is Depth.CLUE))


def _clearest(inquiry: Inquiry, record: Record) -> Record | None:
    """Return the record of the call in which the fault shows best."""
    inner = _inner_failure(inquiry, record)
    chosen = inquiry.record(inner) if inner else record
    return chosen and (_mended_by_the_repair(inquiry, chosen) or chosen)


def _mended_by_the_repair(inquiry: Inquiry, record: Record) -> Record | None:
    """A call that runs into two faults gives way to one which shows just the first."""
    trial = record.trial
    if not trial.merely_differs or omissions.plain_omission(record):
        return None
    repair = inquiry.repair(trial)
    if not repair or repair.may_be_luck or repair.case is trial.case:
        return None
    others = (other for other in inquiry.failures if other.case is repair.case)
    return next(map(inquiry.record, others), None)


def _unproven(inquiry: Inquiry, diagnosis: Diagnosis, record: Record) -> Diagnosis | None:
    others = [*_larger_failures(inquiry, record.trial)]
    for other in others:
        account = omissions.plain_omission(other)
        if account := account or omissions.possible_omission(other, _varying(inquiry)):
            return _told(inquiry, diagnosis, other, account, keeps_words=False)
    is_an_edge = diagnosis.depth is Depth.CLUE
    if not is_an_edge and _shows_little(record):
        record = next((other for other in others if not _shows_little(other)), record)
    for other in dict.fromkeys([record, *others]):
        if account := _surprise(inquiry, other) or twins.lost_difference(inquiry.lab, other):
            return _told(inquiry, diagnosis, other, account, keeps_words=False)
    if found := regularities.odd_turn(inquiry.lab, [record, *others]):
        return _told(inquiry, diagnosis, *found, keeps_words=False)
    if crash := record.trial.run.crash:
        account = errors.bad_operand(record, crash, _works_otherwise(inquiry, record), is_an_edge)
        return _told(inquiry, diagnosis, record, account, is_an_edge) if account else None
    return _from_the_result(inquiry, diagnosis, record)


def _from_the_result(inquiry: Inquiry, diagnosis: Diagnosis, record: Record) -> Diagnosis | None:
    """Follow a wrong result back, and add the most that other calls show about it."""
    lab, is_an_edge = inquiry.lab, diagnosis.depth is Depth.CLUE
    account = _plain_account(inquiry, record)
    if finding := _in_place_of_the_task(inquiry, record, account):
        return _told(inquiry, diagnosis, record, finding, keeps_words=False)
    if finding := contrasts.finding(lab, record, account):
        return _told(inquiry, diagnosis, record, finding, is_an_edge)
    is_a_trace = account and (account.is_a_trace or record.calls[-1].inner)
    if is_a_trace and (finding := _surprise(inquiry, record, is_faint=True)):
        return _told(inquiry, diagnosis, record, finding, keeps_words=False)
    if account and account.is_a_trace:
        finding = regularities.never_true(lab, account)
        if closer := (record, finding) if finding else corrections.closer_look(inquiry, record):
            return _told(inquiry, diagnosis, *closer, keeps_words=False)
    account = account and contrasts.with_clue(lab, record, account)
    return _told(inquiry, diagnosis, record, account, is_an_edge) if account else None


def _in_place_of_the_task(
    inquiry: Inquiry, record: Record, account: Account | None
) -> Account | None:
    """Say which other job the answer does, if all its results show that."""
    lab = inquiry.lab
    if (turned := twins.wrong_way_round(lab, record)) or not account:
        return turned
    finding = regularities.other_thing(lab, record, account)
    finding = finding or (regularities.likeness(lab, record) if account.is_a_trace else None)
    return finding or misreadings.with_misreading(inquiry, record, account)


def _shows_little(record: Record) -> bool:
    """Whether a call has nothing to go over, or is wrong only as `5.0` is for `5`."""
    loops, trial = record.calls[-1].loops, record.trial
    if _has_an_empty_argument(trial) and loops and not all(loop.turns for loop in loops):
        return True
    return type(trial.value) is float and trial.value == trial.expected


def _has_an_empty_argument(trial: Trial) -> bool:
    return any(value in ([], "", {}) for value in trial.given)


def _surprise(inquiry: Inquiry, record: Record, is_faint: bool = False) -> Account | None:
    found = surprises.surprises_in(record) if record.trial.merely_differs else ()
    if not any(surprise.is_faint == is_faint for surprise in found):
        return None
    passes = [*filter(None, map(inquiry.record, inquiry.passes[-_PASSES_RECORDED:]))]
    others = [*_larger_failures(inquiry, record.trial)]
    return surprises.telling_surprise(record, passes, others, is_faint)


def _told(
    inquiry: Inquiry, diagnosis: Diagnosis, record: Record, account: Account, keeps_words: bool
) -> Diagnosis:
    """Put an account into a diagnosis. If that keeps its words, it keeps its question too."""
    repair = inquiry.known_repair(record.trial)
    if repair and inquiry.exercise.method and not repair.together:
        repair = replace(repair, edits=repair.edits[:1])  # Another might suit only this method.
    lines = sorted(_lines(account, repair), key=lambda line: line.number)
    facts = [
        *account.facts,
        _alternative(account, repair, lines),
        _ONLY_A_TRACE * (account.is_a_trace and len(record.steps) > 1),
    ]
    question = "" if keeps_words else account.question
    has_more = _has_more(account, repair) or _fails_with_a_right_base(inquiry, record, repair)
    return replace(
        diagnosis,
        id=diagnosis.id or (account.cause.id if account.cause else None),
        explanation=diagnosis.explanation if keeps_words else "",
        trial=record.trial,
        pointer=Pointer(lines, question, list(_hints(account)), _visit(record, account.step)),
        telling=Telling(" ".join(filter(None, facts)), account.picture, has_more),
    )


def _lines(account: Account, repair: Repair | None) -> list[Line]:
    """Choose among the lines that an account speaks of, and those that a repair changes."""
    edits = repair.edits if repair and not repair.may_be_luck else []
    if repair and (repair.left or repair.together):
        # Many second edits would do, and the one that is found may be to a line that is right.
        edits = [edit for edit in edits[:1] if account.idea or edit.kind is EditKind.SPELLING]
    edits = [edit for edit in edits if edit.kind not in _BETWEEN_LINES]
    edits = [edit for edit in edits if account.idea or not edit.kind.is_large]
    mended = [edit.line for edit in edits[:1]]
    foremost = [account.lines[0], *(mended if account.idea else ())]
    # To put a new line after another finds no fault with that one.
    alternatives = [edit.line for edit in edits if edit.kind not in _NEW_LINES]
    return [*dict.fromkeys([*foremost, *account.lines, *alternatives])][:_MAX_LINES]


def _patches_the_result(edit: Edit) -> bool:
    returns = (node for node in ast.walk(edit.source.tree) if isinstance(node, ast.Return))
    return isinstance(edit.node, ast.Name) and any(node.value is edit.node for node in returns)


def _alternative(account: Account, repair: Repair | None, lines: list[Line]) -> str:
    """Say why a line is shown that the account does not speak of."""
    explained_by_it = [*account.lines, *([repair.edits[0].line] if repair and account.idea else [])]
    other = next((line for line in lines if line not in explained_by_it), None)
    return f"A change to line {other.number} could also put this call right." if other else ""


def _has_more(account: Account, repair: Repair | None) -> bool:
    """Whether a change to the account's line mends this call, and leaves others wrong."""
    if not repair or repair.may_be_luck or repair.edits[0].line not in account.lines:
        return False
    return repair.has_more and (bool(repair.left) or bool(account.idea))


def _fails_with_a_right_base(inquiry: Inquiry, record: Record, repair: Repair | None) -> bool:
    """Whether a recursion's base case gives a wrong number, and the right one is not enough."""
    call, wanted = record.calls[-1], record.trial.expected
    result, lab = call.result, inquiry.lab
    is_a_number = type(wanted) is int and isinstance(result and result.node, ast.Constant)
    is_mended = bool(repair and not repair.may_be_luck)
    if is_mended or not result or call.inner or not flow.is_recursive(call) or not is_a_number:
        return False
    if sum(bool(step.test) for step in call.steps) > 1:  # It may be no base case at all.
        return False
    part = next(part for part in call.source.parts() if part.node is result.node)
    with lab.editing(part.becomes(EditKind.CONSTANT, repr(wanted))):
        return not all(lab.passes(trial.case) for trial in inquiry.failures)


def _larger_failures(inquiry: Inquiry, shown: Trial) -> Iterator[Record]:
    """The smallest call may never get to the faulty line, so look into two more."""
    others = [trial for trial in inquiry.failures if trial.finished and trial is not shown]
    records = (inquiry.record(trial) for trial in others[:: len(others) // 2 or 1][:2])
    return filter(None, records) if shown.finished else iter(())


def _inner_failure(inquiry: Inquiry, record: Record) -> Trial | None:
    """Return the innermost call that a function makes of itself, and that is wrong by itself."""
    first, *others = record.all_calls
    inner = [call for call in others[::-1] if call.name == first.name and call.has_returned]
    calls = ([shot.plain for shot in call.arguments.values()] for call in inner)
    return smaller_failure(inquiry.lab, calls, record.trial) if record.trial.finished else None


def _proven_account(inquiry: Inquiry, record: Record) -> Account | None:
    """Return an account of a cause that the run, or an edit, has borne out."""
    trial = record.trial
    if trial.run.halt is Halt.RECURSION:
        return endless.endless_recursion(record)
    if trial.run.halt:
        if not trial.printed:  # Each run of a loop that prints is slow.
            inquiry.repair(trial)  # The line that it finds is shown too.
        return endless.endless_loop(record)
    crash = trial.run.crash
    if account := errors.misuse(record, crash) if crash else omissions.plain_omission(record):
        return account
    repair = None if crash and crash.cause in _PLAIN_ERRORS else inquiry.repair(trial)
    mending = _account_of_repair(inquiry, repair, record) if repair else None
    # The student may have meant some other line to do the work of a missing one.
    is_whole = repair and not repair.left and repair.edits[0].kind is not EditKind.NO_STEP
    if crash or (mending and is_whole):
        return mending
    omission = omissions.possible_omission(record, _varying(inquiry))
    return omission or (mending and (_surprise(inquiry, record) or mending))


def _with_more_insight(inquiry: Inquiry, record: Record, edit: Edit) -> Account | None:
    """An edit may only work round a surprise. And that a constant is wrong says little."""
    if record.trial.run.crash:
        return None
    if edit.kind is EditKind.DIRECTION:  # Backwards, a last find would be the first.
        return variables.first_find_lost(record)
    if not edit.kind.is_large:
        is_a_number = edit.kind in (EditKind.CONSTANT, EditKind.OPERATOR)
        return _surprise(inquiry, record) if is_a_number else None
    if account := _surprise(inquiry, record) or next(best_so_far.forgotten(record), None):
        return account
    sides = (edit.node, *edit.fillings[:1]) if edit.kind is EditKind.TERM else ()
    is_a_base_case = bool(sides) and flow.is_recursive(record.calls[-1])
    if not (is_a_base_case or any(isinstance(side, ast.Constant) for side in sides)):
        return None
    account = _plain_account(inquiry, record)
    account = contrasts.finding(inquiry.lab, record, account) or account
    is_a_finding = account and not account.is_a_trace and account.step.line == edit.line
    return account if is_a_finding and not record.calls[-1].inner else None


def _account_of_repair(inquiry: Inquiry, repair: Repair, record: Record) -> Account | None:
    if repair.may_be_luck or _is_far_fetched(repair, record):
        return None
    edits = repair.edits[:1] if repair.together else repair.edits
    # To tidy the result up afterwards does not show where it became untidy.
    is_partial = repair.together or repair.left
    patches = [e for e in edits if _patches_the_result(e)]
    got, wanted = record.trial.value, record.trial.expected
    is_unlike = repair.left and type(got) in (list, dict, set) and type(got) is not type(wanted)
    patches = [e for e in patches if is_unlike or e.kind is not EditKind.NAME]
    edits = [e for e in edits if e not in patches or not (is_partial or e.kind is EditKind.UNTIDY)]
    for edit in edits:
        if account := account_of_edit(inquiry.lab, edit, record):
            account = _with_more_insight(inquiry, record, edit) or account
            if not edit.kind.is_large:
                return account
            return misreadings.with_misreading(inquiry, record, account, is_mended=True) or account
    return None


def _is_far_fetched(repair: Repair, record: Record) -> bool:
    """Two edits can bring a call to some other `return`, where the fault is that it has none."""
    is_in_a_test = repair.edits[0].kind in (EditKind.BOUNDARY, EditKind.CONNECTIVE)
    result = record.calls[-1].result
    is_apt = is_in_a_test or (result and result.node is repair.edits[0].node)
    finds_a_way_out = repair.together and record.trial.lacks_a_result and not is_apt
    return finds_a_way_out or _only_dodges_the_error(repair, record)


def _only_dodges_the_error(repair: Repair, record: Record) -> bool:
    """Whether a repair drops the code that breaks, or gets round it by changing two others."""
    if not record.trial.run.crash:
        return False
    broken = record.steps[-1].line
    first = repair.edits[0]
    if repair.together and all(edit.line != broken for edit in repair.edits):
        return True
    is_partial = repair.together or repair.left
    drops_it = first.kind is EditKind.REMOVAL or (is_partial and first.kind is EditKind.SURPLUS)
    skips_it = first.kind is EditKind.INDENTATION and _has_an_empty_argument(record.trial)
    return bool(drops_it or skips_it) and first.line == broken


def _plain_account(inquiry: Inquiry, record: Record) -> Account | None:
    """Return an account of where the wrong value came from, which may be short of the cause."""
    trial = record.trial
    if not trial.merely_differs:
        return None
    changed = [[*trial.exercise.signature].index(name) for name in trial.exercise.kind.result_in]
    got, wanted = trial.stage.difference(trial)
    if trial.exercise.kind.prints and not trial.asked and not trial.exercise.has_several_answers:
        account = printing.wrong_output(record, wanted)
    else:
        may_be_none = any(other.expected is None for other in inquiry.passes)
        account = results.wrong_result(record, got, wanted, next(iter(changed), None), may_be_none)
    return account and conditions.with_remark(record, account)


def _works_otherwise(inquiry: Inquiry, record: Record) -> bool:
    """Whether the line of an error has run in calls that pass, and the task has special cases."""
    step = record.steps[-1]
    place, model = step.call.source.place(step.node), contrasts.reference_for(step.call, record)
    has_tests = model and any(isinstance(node, ast.If | ast.IfExp) for node in ast.walk(model))
    runs = sum(trace.passed and place in trace.places for trace in inquiry.traces)
    return bool(has_tests) and runs > 1


def _varying(inquiry: Inquiry) -> list[bool]:
    calls = [trial.given for trial in inquiry.attempt.trials]
    return [len({*map(describe, values)}) > 1 for values in zip(*calls, strict=False)]


def _visit(record: Record, step: Step) -> Visit:
    """Count the runs of a step's statement up to this one. A `for` line runs once for each turn."""
    earlier = [other for other in record.steps[: step.index + 1] if other.node is step.node]
    count = sum(other.is_turn or not isinstance(step.node, ast.For) for other in earlier)
    number = step.line.number
    return Visit(step.call.source.code, range(number, number + 1), max(count, 1), after=False)


def _hints(account: Account) -> Iterator[str]:
    """Go from what the variables hold, to the place, and then to the idea."""
    step = account.step
    held = [f"`{name}` is `{shot}`" for name, shot in step.before.items()]
    if held:
        moment = phrases.capital(f"{phrases.when(step)}just before {phrases.line_of(step)}")
        state = listed(held[-_VARIABLES_IN_A_HINT:], "and")
        yield f"{moment}, {state}. Is that what you expect?"
    place = f"{phrases.line_of(step)} of `{step.line.function}`"
    yield f"On {place}, look at `{account.place or step.line.text}`."
    if account.idea:
        yield account.idea
