"""Search what students are about to get for the answers that are withheld."""

import ast
import html
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from textwrap import dedent

from cardkit.catalogue.courses import Course, program_files
from cardkit.catalogue.own_exercises import OWN_FILE
from cardkit.catalogue.withheld.source_code import definitions_of
from cardkit.catalogue.worked import BEGIN, END, answer_cell
from cardkit.common.text import decode
from cardkit.common.usage import UsageError
from cardkit.release.build import read_notebook

# Less code than this, such as `return len(hand)`, may stand in a lesson by chance.
_MIN_CHARACTERS = 20


def require_no_leak(
    contents: Mapping[str, bytes],
    course: Course,
    folder: Path,
    withheld: Sequence[str],
    secrets: Sequence[str],
) -> None:
    """Refuse files that have a withheld reference or worked answer in them.

    The other `secrets` may stand in a notebook, as a helper that is given or a bug to find.
    """
    for leak in _leaks(contents, course, folder, withheld, secrets):
        raise UsageError(leak)


def leaks_in_notebooks(course: Course, folder: Path, withheld: Sequence[str]) -> list[str]:
    """Say which of an instructor's lessons and workbooks show a withheld answer."""
    names = [name for lesson in course.own for name in (lesson.notebook, lesson.workbook)]
    contents = {name: (folder / name).read_bytes() for name in names if (folder / name).is_file()}
    references = (course.declared[name].reference for name in withheld)
    secrets = [
        text for reference in references for text in definitions_of(reference, folder / OWN_FILE)
    ]
    return list(_leaks(contents, course, folder, withheld, secrets))


def _leaks(
    contents: Mapping[str, bytes],
    course: Course,
    folder: Path,
    withheld: Sequence[str],
    secrets: Sequence[str],
) -> Iterator[str]:
    answers = {
        _squeezed(_body(secret)): f"the reference for {named[1]}"
        for secret in secrets
        if (named := re.search(r"(?:def|class) (\w+)", secret)) and named[1] in withheld
    }
    for name, code in _worked(course, folder, withheld):
        answers[_squeezed(code)] = f"the worked answer for {name}"
    for name, data in contents.items():
        text = data.decode("utf-8", "replace")
        if name.endswith(".ipynb"):
            text = "".join(_strings(json.loads(text)))
        elif name == OWN_FILE:
            literals = (
                node for node in ast.walk(ast.parse(text)) if isinstance(node, ast.Constant)
            )
            text += "\n".join(str(node.value) for node in literals)
        views = _squeezed(text), _squeezed(html.unescape(re.sub(r"</?\w[^<>]*>", "", text)))
        for code, what in answers.items():
            if len(code) >= _MIN_CHARACTERS and any(code in view for view in views):
                yield (
                    f"{name} would give away {what}, in its text, its code or an output.\n"
                    "Take it out, or list the exercise as `public`."
                )


def _worked(course: Course, folder: Path, names: Sequence[str]) -> Iterator[tuple[str, str]]:
    for name in names:
        if name in course.projects and (program := folder / program_files(name)[0]).is_file():
            yield name, decode(program.read_bytes())
        path = folder / course.lesson_of[name].solution
        cells = read_notebook(path).cells if path.is_file() else []
        if (index := answer_cell(cells, name)) is not None:
            parts = re.findall(rf"(?s){BEGIN}(.*?){END}", cells[index].source)
            yield name, max(parts, key=len, default="")


def _body(source: str) -> str:
    """Return a function without its first line and its docstring, which a stub has too."""
    with suppress(SyntaxError, IndexError):
        if isinstance(node := ast.parse(source := dedent(source)).body[0], ast.FunctionDef):
            first = node.body[1 if ast.get_docstring(node) else 0]
            return "\n".join(source.splitlines()[first.lineno - 1 :])
    return source


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list):
        yield from (text for item in value for text in _strings(item))
    elif isinstance(value, dict):
        yield from (f"{''.join(_strings(item))}\n" for item in value.values())


def _squeezed(text: str) -> str:
    """Drop what may differ between two copies of the same code: comments, spaces and quotes."""
    return re.sub(r"\x1b\[[0-9;]*m|(?:^| )# .*|[\s'\"]", "", text, flags=re.MULTILINE)
