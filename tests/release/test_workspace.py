import pytest

from cardkit.cli import main
from tests.release.releases import WORKBOOK, as_handed_out, cells
from tests.students import ROOT


def init(folder, *options):
    return main(["init", str(folder), *options])


def test_copying_again_adds_what_is_missing_and_overwrites_nothing(tmp_path):
    folder = tmp_path / "Zoë's 作业"
    assert init(folder) == 0
    assert not (folder / "solutions").exists()
    (folder / WORKBOOK).write_bytes(b"mine")
    (folder / "notebooks/00_welcome.ipynb").unlink()
    assert init(folder, "--solutions") == 0
    assert (folder / WORKBOOK).read_bytes() == b"mine"
    assert len(list(folder.glob("*/*.ipynb"))) == len(list(ROOT.glob("[nes]*s/*_*.ipynb")))


def test_the_demos_are_copied_only_on_request_and_an_old_copy_is_left_alone(tmp_path):
    init(tmp_path, "--solutions")
    assert not list(tmp_path.rglob("demos*"))
    (old := tmp_path / "notebooks/demos.ipynb").write_bytes(b"mine")
    assert init(tmp_path, "--fresh", "demos") == 0
    assert old.read_bytes() == b"mine"
    copy = tmp_path / "notebooks/demos_fresh.ipynb"
    assert cells(copy) == cells(ROOT / "notebooks/demos.ipynb")


def test_each_clean_copy_gets_a_name_of_its_own(tmp_path):
    init(tmp_path)
    (tmp_path / WORKBOOK).write_bytes(b"mine")
    for name in ("2", "02", WORKBOOK):
        assert init(tmp_path, "--fresh", name) == 0
    copies = sorted(tmp_path.glob("exercises/02*fresh*"))
    assert [path.stem.partition("workbook")[2] for path in copies] == [
        "_fresh",
        "_fresh_2",
        "_fresh_3",
    ]
    assert [cells(path) for path in copies] == [as_handed_out(ROOT / WORKBOOK)] * 3
    assert (tmp_path / WORKBOOK).read_bytes() == b"mine"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["new", "--fresh", "99"], "The workbooks are 01, 02, 03, 04, 05, 06, 07"),
        (["file"], "is a file"),
        ([ROOT], "holds the course itself"),
    ],
)
def test_refusals_name_their_cause_and_write_nothing(new_student, capsys, arguments, cause):
    (new_student / "file").touch()
    assert init(*arguments) == 2
    assert cause in capsys.readouterr().err
    assert [path.name for path in new_student.iterdir()] == ["file"]
