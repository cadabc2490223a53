"""Notice an answer that has its results written out, in an exercise with few possible calls.

Such a table is right in every case, so only its code can tell it from a rule.
"""

import ast
import dis
import linecache
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from types import FunctionType
from typing import Any

from cardkit.authoring import Attempt, Mistake, flatten
from cardkit.runner.rewriting import codes_in
from cardkit.runner.source import is_homemade
from cardkit.runner.values import plain
from cardkit.runner.variables import functions_of, variables_of

TABLE_OF_RESULTS = Mistake(
    "table-of-results",
    "Your results are right, but they are written out in your code, one by one. This exercise is "
    "about the rule behind them. Work each result out from the value that your function is given.",
)
_SHARE_OF_A_TABLE = 0.8
_LOADS_A_CONSTANT = ("LOAD_CONST", "RETURN_CONST", "LOAD_SMALL_INT")


def object_to_a_table(attempt: Attempt) -> Mistake | None:
    """Object to a right answer, on whole numbers, that lists most of its results."""
    inputs = Counter(number for trial in attempt.opening for number in trial.given)
    results = Counter(number for trial in attempt.opening for number in flatten(trial.value))
    written = Counter(_numbers_in(attempt.answer))
    lists_the_inputs = inputs <= written
    while inputs <= written:  # These are a table's keys, or else a hand to play with.
        written -= inputs
    if lists_the_inputs and results.keys() <= written.keys():
        return TABLE_OF_RESULTS
    # The same amount may be added to whatever is looked up.
    for shift in range(max(results) + 1):
        listed = sum(min(count, written[number - shift]) for number, count in results.items())
        if listed >= _SHARE_OF_A_TABLE * results.total():
            return TABLE_OF_RESULTS
    return None


def _numbers_in(answer: object) -> Iterator[int]:
    """Yield the whole numbers that are written in an answer and in the variables that it uses."""
    functions = functions_of(answer)
    for function in functions:
        yield from _numbers(plain([function.__defaults__, function.__kwdefaults__]))
        for code in codes_in(function.__code__):
            steps = dis.get_instructions(code)
            constants = [step.argval for step in steps if step.opname in _LOADS_A_CONSTANT]
            yield from _numbers(constants)
    for variable in variables_of(answer):
        if isinstance(value := variable.get(), list | tuple | dict | set | str | bytes):
            written = _written_for(variable.name, functions)
            yield from _numbers(plain(value) if written is None else written)
        elif isinstance(value, type) and is_homemade(value):
            members = [held for name, held in vars(value).items() if not name.startswith("__")]
            yield from _numbers(plain(members))


def _written_for(name: str, functions: Iterable[FunctionType]) -> list[Any] | None:
    """Return the constants from which the answer's own cell works a variable out, if it does."""
    for file in dict.fromkeys(function.__code__.co_filename for function in functions):
        try:
            statements = ast.parse("".join(linecache.getlines(file))).body
        except (SyntaxError, ValueError):
            continue
        nodes = [
            node
            for statement in statements
            if not isinstance(statement, ast.FunctionDef | ast.ClassDef)
            and any(getattr(node, "id", "") == name for node in ast.walk(statement))
            for node in ast.walk(statement)
        ]
        if any(isinstance(node, ast.For | ast.While | ast.comprehension) for node in nodes):
            return [node.value for node in nodes if isinstance(node, ast.Constant)]
    return None


def _numbers(value: Any) -> Iterator[int]:
    if type(value) is int or type(value) is float and value.is_integer():
        yield int(value)
    elif isinstance(value, str):  # Both "8 9 10" and "312" may list three.
        for digits in re.findall("[0-9]+", value):
            yield from map(int, digits if len(digits) > 2 else [digits])
    elif isinstance(value, list | tuple | set | frozenset | dict | bytes):
        for item in value.items() if isinstance(value, dict) else value:
            yield from _numbers(item)
