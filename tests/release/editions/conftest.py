import pytest

from tests.commands import run
from tests.students import ROOT


@pytest.fixture
def edition(new_student, monkeypatch, capsys):
    """The example edition, as the current folder."""
    assert run("new", folder := new_student / "édition") == 0
    monkeypatch.chdir(folder)
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    capsys.readouterr()
    return folder
