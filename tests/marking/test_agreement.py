"""`check` in a real kernel and `grade` give one verdict on a notebook."""

import json
import random

from tests.classes import sheet, write, zipped
from tests.commands import run
from tests.kernel import running_kernel

NOTEBOOKS = 120
SET_UP = """\
import asyncio, json, math, os
from dataclasses import dataclass
from typing import ClassVar
from cardkit import check, hint, progress
N, STARTS, TABLE = 1, [0], {"n": 1}
class Settings:
    n = 1
    @classmethod
    def load(cls, n):
        cls.n = n
"""
# Where an answer finds the number of columns, and the ways in which a cell can put `#` there.
WAYS = {
    "N": [
        "N = #",
        "for N in range(# + 1):\n    pass",
        "def set_n():\n    global N\n    N = #\nset_n()",
        "globals()['N'] = #",
        "exec('N = #')",
        "%time N = #",
        "%%time\nN = #",
        "%%capture\nprint('quiet')\nN = #",
        "N = %time # + 0",
        "async def get():\n    await asyncio.sleep(0)\n    return #\nN = await get()",
        "display('n', raw=False, display_id=True).update('m')\nN = #",
        "N = int(open('data/#.txt').read())",
        "with open('made.txt', 'w') as f:\n    f.write('#')\nN = int(open('made.txt').read())",
        "%%writefile made.json\n#\n\fN = json.load(open('made.json'))",
        "print('Hello')\nname = input('Name? ')\nN = int(input(f'How many, {name}? '))",
        "N = int(input())",
        "N = sum(1 for _ in range(# * 200_000)) // 200_000",
        "# + 0\n\fN = _",
        "from helper_# import N",
        "%run helper_#.py",
        "os.environ['COLUMNS_WANTED'] = '#'\n\fN = int(os.environ['COLUMNS_WANTED'])",
        "if __name__ == '__main__':\n    N = #",
        "try:\n    import no_such_library\nexcept ImportError:\n    N = #",
        "@dataclass\nclass Config:\n    n: ClassVar[int] = #\n    title: str\nN = Config('t').n",
    ],
    "len(STARTS)": [
        "mine = STARTS\nmine.clear()\nmine.extend(range(#))",
        "def fill(items):\n    items[:] = range(#)\nfill(STARTS)",
        "box = {'starts': STARTS}\n\fbox['starts'][:] = [0] * #",
        "STARTS.clear()\nwhile len(STARTS) < #:\n    STARTS += [math.factorial(5)]",
        "STARTS.clear()\nfor i in range(-300_000, #):\n    if i >= 0:\n        STARTS.append(i)",
    ],
    "Settings.n": ["Settings.load(#)", "setattr(Settings, 'n', #)", "s = Settings()\ns.load(#)"],
    "TABLE['n']": [
        "def register(f):\n    TABLE['n'] = f()\n    return f\n@register\ndef n():\n    return #",
        "TABLE.update(n=#)",
        "class Sets:\n    TABLE['n'] = #",
    ],
}
SCRAPS = [
    "1 / 0",
    "print(nothing)",
    "def broken(:",
    "hand = [1, 2, 3]\nprint(hand)",
    "%matplotlib inline",
    "len?",
    "hint('deal_columns')",
    "x = 1\n\xa0\ny = 2",
]
FILES = {f"data/{n}.txt": str(n) for n in (2, 3)} | {f"helper_{n}.py": f"N = {n}" for n in (2, 3)}


def generated(rng):
    """Return cells, each with what is typed into it. A form feed in a way parts two cells."""
    place = rng.choices(list(WAYS), [len(ways) for ways in WAYS.values()])[0]
    answer = f"def deal_columns(hand):\n    return [hand[i::{place}] for i in range({place})]"
    groups = [[(answer, [])], *([(rng.choice(SCRAPS), [])] for _ in range(rng.randrange(3)))]
    for _ in range(rng.randint(1, 3)):
        number, way = rng.choice("233"), rng.choice(WAYS[place])
        # An error above it, or a syntax error anywhere in its cell, keeps it from running.
        spoil = rng.choice(["{}"] * 6 + ["1 / 0\n{}", "{}\n1 / 0", "{}\nx = = 1"])
        sources = way.replace("#", number).split("\f")
        if not sources[-1].startswith("%%"):
            sources[-1] = spoil.format(sources[-1])
        groups.append([(one, ["Pat", number][-one.count("input(") :]) for one in sources])
    rng.shuffle(groups)
    return [
        (SET_UP, []),
        *(cell for group in groups for cell in group),
        ("check(deal_columns)", []),
    ]


def stored(source, outputs, front_end):
    """Return a cell as JupyterLab saves it, or as other front ends do, or with no outputs."""
    saved = []
    for output in outputs:
        kind = "stream" if "text" in output else "error" if "ename" in output else "execute_result"
        saved.append(output | {"output_type": kind})
        if "typed" in output:
            prompt, reply = output["typed"]
            in_lab = {"name": "stdin", "text": f"{prompt} {reply}\n"}
            elsewhere = {"name": "stdout", "text": f"{prompt}{reply}\n"}
            saved[-1] = (in_lab if front_end == "lab" else elsewhere) | {"output_type": "stream"}
    cell = {"cell_type": "code", "metadata": {}, "source": source}
    return cell if front_end == "cleared" else cell | {"outputs": saved, "execution_count": 1}


def test_generated_notebooks_get_the_same_verdict_from_a_kernel_and_from_grade(tmp_path):
    rng, verdicts, hand_ins = random.Random(21), {}, {}
    with running_kernel(write(tmp_path / "work", FILES)) as kernel:
        kernel.run("import cardkit")
        for number in range(NOTEBOOKS):
            cells = generated(rng)
            asks = any("input(" in source for source, _ in cells)
            front_end = rng.choice(["lab", "other", *([] if asks else ["cleared"])])
            # Each `%reset` would look for garbage, twice, in all that has been imported.
            kernel.run("import gc; gc.freeze()\n%reset -f")
            outputs = [kernel.run(source, replies=typed, echo=True) for source, typed in cells]
            saved = [
                stored(source, output, front_end)
                for (source, _), output in zip(cells, outputs, strict=True)
            ]
            verdicts[f"n{number}"] = {"✓": "1", "N": "0"}[outputs[-1].text[0]]
            notebook = json.dumps({"cells": saved, "metadata": {}, "nbformat": 4})
            hand_ins[f"n{number}.zip"] = zipped(FILES | {"work.ipynb": notebook})
    folder, out = write(tmp_path / "class", hand_ins), tmp_path / "out"
    assert run("grade", folder, "--out", out, "--part", 2) == 0
    assert {name: row["deal_columns"] for name, row in sheet(out).items()} == verdicts
    assert NOTEBOOKS / 4 < [*verdicts.values()].count("1") < NOTEBOOKS * 3 / 4
