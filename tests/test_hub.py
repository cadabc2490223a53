import subprocess
import sys

SERVER = """
from jupyter_server.serverapp import ServerApp
server = ServerApp()
server.initialize(
    ["--ServerApp.jpserver_extensions=cardkit.hub=True"],
    find_extensions=False,
    new_httpserver=False,
)
"""


def test_a_server_with_the_extension_adds_the_course_and_keeps_the_students_work(tmp_path):
    mine = tmp_path / "cardkit-course/exercises/02_dealing_workbook.ipynb"
    mine.parent.mkdir(parents=True)
    mine.write_text("my work", encoding="utf-8")
    subprocess.run([sys.executable, "-c", SERVER], cwd=tmp_path, check=True)
    assert len(list(mine.parent.iterdir())) == 10 and mine.read_bytes() == b"my work"
