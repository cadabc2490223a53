"""Tell a project's program from its tests, its modules and the other files that come with it.

All of this is read from names and text, so it works on a file that Python cannot read.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache, partial
from pathlib import PurePosixPath

from cardkit.catalogue.courses import KIT
from cardkit.checker.exercise import PROGRAM
from cardkit.common.text import original_name
from cardkit.marking.hand_ins.documents import Document

_IMPORT = re.compile(r"^[ \t]*(?:import|from|%run|!python3?) +(?!cardkit\b)(.*)", re.MULTILINE)
_ACTION = re.compile(r"^(?:(?:if|while|for|try|with)\b.*:|[\w.]+\(|\w.*\binput\()", re.MULTILINE)
_NOT_A_COMMENT = re.compile(r"^[ \t]*[^#\s]", re.MULTILINE)
_A_TEST = re.compile(r"^[ \t]*(?:def test|assert |import pytest|import unittest)", re.MULTILINE)
_TEST_NAME = re.compile(r"tests?(_.*)?|.*_tests?|conftest")
_EXPORTED = re.compile(r"^from cardkit import .*\bcheck\b", re.MULTILINE)


def _stems(projects: Iterable[str] = KIT.projects) -> set[str]:
    """Return the stem of the file that each project's task asks for."""
    return set(map(_stem_for, projects))


def _stem_for(project: str) -> str:
    return project.removesuffix(PROGRAM)


def stem_of(document: Document) -> str:
    """Return a file's name without its ending, or what a download has added to a second copy."""
    stem = re.sub(r"(?i)(\.(pyw?|txt))+$", "", document.name.rpartition("/")[2])
    return re.sub(r"(?<=.)-\d+$", "", original_name(stem))


@lru_cache(maxsize=1000)
def _imported_by(code: str) -> set[str]:
    return set(re.findall(r"\w+", " ".join(_IMPORT.findall(code)).lower()))


def _imports(importer: Document, module: Document) -> bool:
    is_another = importer is not module and not module.notebook
    return is_another and stem_of(module).lower() in _imported_by(importer.code)


def with_imports(files: Iterable[Document], among: Sequence[Document]) -> list[Document]:
    """Return the files, and then the modules that they import, also through one another."""
    found = list(files)
    for file in found:  # It grows as it goes.
        found += [module for module in among if module not in found and _imports(file, module)]
    return found


def _is_a_test(document: Document) -> bool:
    """Whether a file holds tests. A program may be called test.py, or have a few tests inside."""
    name, code = stem_of(document).lower(), document.code
    if name.startswith("test_") and name.removeprefix("test_") in _stems():
        return True
    return bool(_TEST_NAME.fullmatch(name) and _A_TEST.search(code) and "input(" not in code)


def tests_of(program: Document, among: Sequence[Document]) -> list[Document]:
    """Return the files of tests that are named after a program, or import a part of it."""
    parts = with_imports([program], among)
    return [
        file
        for file in _scripts(among)
        if _TEST_NAME.fullmatch(name := stem_of(file).lower()) and file not in parts
        if name == f"test_{stem_of(program).lower()}" or any(_imports(file, p) for p in parts)
    ]


def _scripts(documents: Iterable[Document]) -> list[Document]:
    """Return the Python files, except those that were exported from a workbook."""
    return [
        file
        for file in documents
        if not file.notebook
        and (stem_of(file).lower() in _stems() or not _EXPORTED.search(file.code))
    ]


def programs_among(documents: Sequence[Document]) -> list[Document]:
    """Return the files that do something when they are run, and that are no tests or modules."""
    files = [file for file in _scripts(documents) if not _is_a_test(file)]
    modules = [file for file in files if any(_imports(other, file) for other in files)]
    return [file for file in files if file not in modules and _ACTION.search(file.code)]


def is_named_after(project: str, file: Document) -> bool:
    """Whether the name that the task asks for is a part of a file's name."""
    return _stem_for(project) in stem_of(file).lower()


def candidates_for(
    project: str, documents: Sequence[Document], projects: Iterable[str] = KIT.projects
) -> list[Document]:
    """Return the file that is a project's program, or the several that may be, or none."""
    others = _stems(projects) - {_stem_for(project)}
    files = [file for file in _scripts(documents) if not _is_a_test(file)]
    files = [file for file in files if stem_of(file).lower() not in others]
    for is_preferred in _preferences(project, files):
        files = [file for file in files if is_preferred(file)] or files
    copies = {file.code.rstrip(): file for file in reversed(files)}
    return [file for file in files if file in copies.values()]


def _preferences(project: str, files: Sequence[Document]) -> list[Callable[[Document], object]]:
    """Return the signs of a project's program, the weightiest first."""
    acting = [file for file in files if _ACTION.search(file.code)]

    def is_a_module(file: Document) -> bool:
        return any(_imports(importer, file) for importer in acting)

    return [
        lambda file: _NOT_A_COMMENT.search(file.code),
        lambda file: file in acting or not is_a_module(file),
        lambda file: stem_of(file).lower() == _stem_for(project),
        lambda file: not is_a_module(file),
        partial(is_named_after, project),
        lambda file: file in acting,
        # That is where a work folder's notebook finds it.
        lambda file: PurePosixPath(file.name).parent.name == "exercises",
    ]


def is_named_as_a_project(name: str) -> bool:
    """Whether a file has exactly the name of a project's program, or of its tests."""
    stem = name.lower().removeprefix("test_").removesuffix(".py")
    return name.lower().endswith(".py") and stem in _stems()


def project_files(
    documents: Sequence[Document], projects: Sequence[str] = KIT.projects
) -> list[Document]:
    """Return the files of projects that lie beside workbooks, and hold no answers to those.

    A file that a workbook imports is a part of that workbook, whatever it is called.
    """
    programs = [
        file
        for file in _scripts(documents)
        if stem_of(file).lower() in _stems(projects) and not _EXPORTED.search(file.code)
    ]
    workbooks = [
        file
        for file in documents
        if file.notebook and not any(project in file.code for project in projects)
    ]
    if not (workbooks and programs):
        return []
    tests = [test for program in programs for test in tests_of(program, documents)]
    needed = with_imports(workbooks, documents)
    return [file for file in with_imports([*programs, *tests], documents) if file not in needed]


def why_not_counted(exercise: str, left_out: Iterable[Document]) -> str:
    """Say so if one of the `project_files` has what looks like an answer to a workbook."""
    for file in left_out:
        if re.search(rf"(?m)^(def|class) +{exercise}\b", file.code):
            return f"{file.name} belongs to a project, so it answers no workbook"
    return ""
