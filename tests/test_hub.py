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
data = {"application/vnd.jupyter.widget-view+json": {}, "text/html": "still"}
server.contents_manager.run_pre_save_hooks(
    {"type": "notebook", "content": {"cells": [{"outputs": [{"data": data}]}]}}, "any.ipynb"
)
print(data)
"""


def test_a_server_with_the_extension_adds_the_course_and_saves_stills(tmp_path):
    mine = tmp_path / "cardkit-course/exercises/02_dealing_workbook.ipynb"
    mine.parent.mkdir(parents=True)
    mine.write_text("my work", encoding="utf-8")
    printed = subprocess.check_output([sys.executable, "-c", SERVER], cwd=tmp_path, text=True)
    assert printed.strip() == "{'text/html': 'still'}"
    assert len(list(mine.parent.iterdir())) == 10 and mine.read_bytes() == b"my work"
