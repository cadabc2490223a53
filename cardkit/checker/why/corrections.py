"""Say what should have happened, where a trace could only show what did.

No edit is known to mend the answer. But the reference's runs may show which value some expression
should have given, or what one piece of the input should have done.
"""

from cardkit.checker.search.counterparts import Correction, correction
from cardkit.checker.search.inquiry import Inquiry
from cardkit.checker.search.record import Record, Step, Value
from cardkit.checker.search.shrinking import smallest
from cardkit.checker.why import conditions, flow, pieces, results, twins
from cardkit.checker.why import phrases as say
from cardkit.checker.why.account import Account
from cardkit.checker.why.meanings import meaning_in
from cardkit.checker.why.pictures import run_around

_PIECES_TRIED = 3
_THE_REST_WORKS = "Once that value is right, the rest of your code works."


def closer_look(inquiry: Inquiry, record: Record) -> tuple[Record, Account] | None:
    """Return an account, with the record that it speaks of. That may be of a smaller case."""
    piece = _by_a_piece(inquiry, record) if record.trial.case.steps else None
    if piece and not piece[1].step.changes:  # A step that does nothing leaves no value to correct.
        return piece
    if mend := correction(inquiry.lab, record):
        return record, _corrected(record, mend).after(twins.blindness(inquiry.lab, record))
    return piece if record.trial.case.steps else _by_a_piece(inquiry, record)


def _by_a_piece(inquiry: Inquiry, record: Record) -> tuple[Record, Account] | None:
    if not pieces.gatherers(record):
        return None
    trial, smaller = smallest(inquiry.lab, record.trial)
    for piece, twin in smaller[:_PIECES_TRIED]:
        small, without = inquiry.record(trial), inquiry.record(twin)
        if small and without and (account := pieces.account_of_piece(small, without, piece)):
            return small, account
    return None


def _corrected(record: Record, mend: Correction) -> Account:
    """Explain a value inside the run, which is known to be wrong since another mends the answer."""
    value, right, step = mend.value, mend.right, mend.value.step
    if value is step.test:
        return conditions.with_remark(record, _wrong_outcome(record, value))
    if (account := results.by_variable(record, value, right)) and not account.is_a_trace:
        return account
    sources = [flow.provenance(record, part) for part in say.operands(value) or [value]]
    source, other = max(sources, key=lambda pair: _interest(pair[1]))
    facts = [results.what_it_gives(value, right), say.with_operands(value), source]
    facts.append(flow.why_it_ran(other) if other and not flow.names_read(other.node) else "")
    facts += [meaning_in(value.node, step), _THE_REST_WORKS * mend.is_enough]
    question, place = "How do you work that value out by hand?", say.text_of(value.node, step)
    return Account(step, facts, question, run_around(step), place, other=other)


def _interest(source: Step | None) -> tuple[bool, int]:
    """The last line to have set an operand says most, and a loop that hands one over least."""
    return (not source.is_turn, source.index) if source else (False, -1)


def _wrong_outcome(record: Record, test: Value) -> Account:
    step, outcome = test.step, say.consequence(test.step).removesuffix(".")
    facts = [say.decision(step), outcome and f"{outcome}, which is wrong here."]
    for part in say.operands(test):
        change = flow.setter(record, part)
        if change and not change.is_turn and flow.base_of(part.node) in change.before:
            question = "Is the test at fault, or the value that it is given?"
            return Account(
                step, [*facts, say.deed(change)], question, run_around(step), other=change
            )
    return Account(step, facts, "In words, when should it be true?", run_around(step))
