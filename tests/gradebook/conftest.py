import shutil

import pytest

from tests.marks import Class, Tab


@pytest.fixture
def class_(marked, tmp_path):
    """A copy of the class that the module has marked."""
    return Class(shutil.copytree(marked, tmp_path / "copy"))


@pytest.fixture
def tab(class_):
    return Tab(class_.out)
