"""start.py's decisions. CI runs the script for real."""

import pytest

import start


@pytest.fixture
def ran(tmp_path, monkeypatch):
    """The commands that the script runs, from `-m` on. Any that mentions `broken` fails."""
    commands = []

    def call(command, cwd):
        commands.append(" ".join(command[2:]))
        (tmp_path / "python").touch()
        return int((tmp_path / "broken").exists() and command[2] == "pip")

    (tmp_path / "pyproject.toml").write_bytes(b"1")
    places = {"ROOT": tmp_path, "PYTHON": tmp_path / "python", "STAMP": tmp_path / "stamp"}
    for name, path in places.items():
        monkeypatch.setattr(start, name, path)
    monkeypatch.setattr(start.subprocess, "call", call)
    monkeypatch.setattr(start.signal, "signal", lambda *_: None)
    return commands


def test_it_installs_once_and_passes_options_on(ran):
    start.main([])
    start.main(["--no-browser", "--port", "9000"])
    assert ran[1:] == ["pip install -e .", "cardkit lab", "cardkit lab --no-browser --port 9000"]


def test_the_test_tools_are_added_once(ran):
    for arguments in ([], ["test"], ["test", "-x"], []):
        start.main(arguments)
    assert ran[3:] == ["pip install -e .[test,site]", "pytest", "pytest -x", "cardkit lab"]


def test_new_requirements_are_installed(ran, tmp_path):
    start.main([])
    (tmp_path / "pyproject.toml").write_bytes(b"2")
    start.main([])
    assert ran.count("pip install -e .") == 2


def test_a_failed_install_is_explained_and_tried_again(ran, tmp_path):
    (tmp_path / "broken").touch()
    with pytest.raises(SystemExit, match="internet connection"):
        start.main([])
    (tmp_path / "broken").unlink()
    start.main([])
    assert ran[-2:] == ["pip install -e .", "cardkit lab"]
