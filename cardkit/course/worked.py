"""Worked answers. Each is written once, in its solution notebook."""

import json
import re
from pathlib import Path

BEGIN, END = "### BEGIN SOLUTION", "### END SOLUTION"
# A cell with this tag is left out of the workbook. After an answer, it explains that answer.
SOLUTION_ONLY = "solution-only"


def worked_answer(notebook: Path, name: str) -> tuple[str, str]:
    """Return the code that defines `name` in a solution notebook, and its explanation."""
    cells = json.loads(notebook.read_text(encoding="utf-8"))["cells"]
    sources = ["".join(cell["source"]) for cell in cells]
    for index, source in enumerate(sources):
        is_answer = cells[index]["cell_type"] == "code" and BEGIN in source
        if is_answer and re.search(rf"^(def|class) {name}\b", source, flags=re.MULTILINE):
            code = [line for line in source.splitlines() if line.strip() not in (BEGIN, END)]
            explanations = [
                "".join(cell["source"])
                for cell in cells[index + 1 : index + 2]
                if SOLUTION_ONLY in cell["metadata"].get("tags", ())
            ]
            return "\n".join(code), "".join(explanations)
    raise LookupError(f"{notebook.name} has no worked answer for {name}.")
