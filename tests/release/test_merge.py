"""The merge of one notebook: rule by rule, and then over random edits on both sides."""

import copy
import random
import re
from collections import Counter
from itertools import count

import pytest

from cardkit.catalogue import correction
from cardkit.common.notebooks import source_of
from cardkit.release import versions
from cardkit.release.merge import merge


def cell(id_, text):
    """Text that begins with a capital is Markdown."""
    if text[:1].isupper():
        return {"cell_type": "markdown", "id": id_, "metadata": {}, "source": text}
    rest = {"metadata": {}, "source": text, "outputs": [], "execution_count": None}
    return {"cell_type": "code", "id": id_} | rest


def published(cells):
    notebook = {"cells": copy.deepcopy(cells), "metadata": {}, "nbformat": 4, "nbformat_minor": 5}
    return versions.stamped(notebook, versions.new_stamp(notebook, ""))


def summary_of(notebook):
    text = source_of(notebook["cells"][0])
    return text if correction.read(text) == ("changes", "") else ""


def under_the_summary(notebook):
    return notebook["cells"][bool(summary_of(notebook)) :]


def shown(notebook):
    """Each cell's text, with a quoted correction as its last line in brackets."""
    texts = map(source_of, under_the_summary(notebook))
    return [f"[{quoted(text)}]" if correction.read(text)[0] else text for text in texts]


def quoted(note):
    return [line[2:] for line in note.split("\n") if line.startswith("> ") and "`" not in line][-1]


def without_ids(notebook):
    cells = [{key: one[key] for key in one if key != "id"} for one in notebook["cells"]]
    return notebook | {"cells": cells, "nbformat_minor": 4}


def with_new_ids(notebook):
    cells = [one | {"id": f"other-{at}"} for at, one in enumerate(notebook["cells"])]
    return notebook | {"cells": cells}


def with_counting_ids(notebook):
    return notebook | {"cells": [one | {"id": str(at)} for at, one in enumerate(notebook["cells"])]}


def without_metadata(notebook):
    return notebook | {"metadata": {}}


def with_windows_lines(notebook):
    texts = (source_of(one).replace("\n", "\r\n") + "\r\n" for one in notebook["cells"])
    cells = [
        one | {"source": text.splitlines(keepends=True)}
        for one, text in zip(notebook["cells"], texts, strict=True)
    ]
    return notebook | {"cells": cells}


def cells_in(spec):
    """`b=text` has the id b. Any other text has its first letter for an id."""
    pairs = (part.split("=") if "=" in part else (part[0], part) for part in spec.split("|"))
    return [cell(id_.lower(), text) for id_, text in pairs]


RULES = {
    "untouched": ("A|b|C", "A|b|C", "A2|b2|C", "A2|b2|C"),
    "changed by the student alone": ("A|b|C", "A|b!|C", "A|b|C2", "A|b!|C2"),
    "changed by both": ("A|b|C", "A!|b!|C", "A2|b2|C", "A!|[A2]|b!|[b2]|C"),
    "changed alike": ("A|b|C", "A|b2|C", "A2|b2|C", "A2|b2|C"),
    "added by both": ("A|b|C", "A|b|x|C", "N|A|b|m|C|z", "N|A|b|x|m|C|z"),
    "added before an answer": ("A|b|C", "A|b!|C", "A|h|b|C", "A|h|b!|C"),
    "deleted": ("A|b|C", "A|C", "A2|b|C", "A2|C"),
    "deleted and corrected": ("A|b|C", "A|C", "A|b2|C", "A|[b2]|C"),
    "removed": ("A|b|C|d", "A|b!|C|x|d", "A|d", "A|b!|x|d"),
    "moved by the student": ("A|b|C|d", "d|A|b|C", "A|b|C|d2", "d2|A|b|C"),
    "moved by the release": ("A|b|C|d", "A|b|x|C|d", "A|C|d|b", "A|C|d|b|x"),
    "moved by both": ("A|b|C|d", "d|A|b|C", "A2|C|b|d", "d|A2|b|C"),
    "a new stub of a function that is written": (
        "A|C",
        "A|x=def f(): 1|C",
        "A|C|def f(): pass",
        "A|def f(): 1|[def f(): pass]|C",
    ),
    "a cell that comes to define it": (
        "A|b|c",
        "A|b=def f(): 1|c",
        "A|b|c=def f(): pass",
        "A|def f(): 1|[def f(): pass]|c",
    ),
    "answered elsewhere": (
        "A|def f(): pass|C",
        "A|C|x=def f(): 1",
        "A|def f(x): pass|C",
        "A|C|def f(): 1|[def f(x): pass]",
    ),
    "ids that count the cells": ("1=A|2=b|3=c", "1=A|2=b|3=c!", "1=n|2=A|3=b|4=c", "n|A|b|c!"),
}


@pytest.mark.parametrize("resave", [dict, without_ids, with_new_ids, without_metadata])
@pytest.mark.parametrize("rule", RULES)
def test_the_rules_hold_whichever_editor_saved_it(rule, resave):
    *sides, expected = RULES[rule]
    old, mine, new = map(cells_in, sides)
    given = [versions.version_of(published(old))]
    mine = resave(published(old) | {"cells": mine})
    merged, words = merge("a.ipynb", mine, published(new), given)
    assert shown(merged) == expected.split("|") and words


def test_a_second_correction_takes_the_place_of_the_first_unless_that_was_written_in():
    mine = published(cells_in("a|b")) | {"cells": cells_in("a!|b!")}
    mine, words = merge("a.ipynb", mine, published(cells_in("a2|b2")))
    assert words == "2 corrections put beside your own work"
    mine["cells"][4]["source"].append("\nMy note")
    merged, _ = merge("a.ipynb", mine, published(cells_in("a3|b3")))
    assert shown(merged) == ["a!", "[a3]", "b!", "[b3]", "[b2]"]
    assert merged["cells"][5] == mine["cells"][4]


def test_a_notebook_of_unknown_origin_has_none_of_its_cells_changed():
    mine = without_metadata(published(cells_in("A|b!|C")))
    merged, _ = merge("a.ipynb", mine, published(cells_in("A2|b|n|C")))
    assert shown(merged) == ["A", "[A2]", "b!", "[b]", "n", "C"]


def test_a_pasted_picture_is_work_and_a_corrected_picture_comes_with_its_quotation():
    def picture(data):
        return [cell("a", "A") | {"attachments": {"a.png": {"image/png": data}}}]

    mine = published(picture("old")) | {"cells": picture("mine")}
    merged, _ = merge("a.ipynb", mine, published(picture("new")))
    pictures = [one["attachments"]["a.png"]["image/png"] for one in under_the_summary(merged)]
    assert pictures == ["mine", "new"]


def test_the_first_cell_shows_what_the_last_update_changed():
    def marked(notebook):
        found = re.findall(r"under “(.*?)”|<(del|ins) .*?>(.*?)</", summary_of(notebook))
        return [section or f"{tag}:{words.strip()}" for section, tag, words in found]

    def lesson(task, stub, last):
        heading = {"cell_type": "markdown", "id": "h", "metadata": {}, "source": "## Deal"}
        return [heading, cell("t", task), cell("s", stub), last]

    old = lesson("Deal two <b>cards.", "def f(a):\n    pass", cell("x", "Key:\nsecret"))
    mine = published(old)
    mine["cells"][2]["source"] = "def f(a):\n    return a"
    new = lesson("Deal $3 <b>cards.", "def f(a, b):\n    pass", cell("y", "f(1, 2)"))
    merged, _ = merge("a.ipynb", mine, published(new))
    assert marked(merged) == [
        *("Deal", "del:two", "ins:&#36;3"),
        *("Deal", "ins:def f(a, b):"),
        *("Deal", "ins:f(1, 2)"),
        *("Deal", "del:Key:"),
    ]
    assert "&lt;b&gt;cards" in summary_of(merged) and merged["cells"][3] == mine["cells"][2]

    new[3] = cell("y", "  f(1, 2)")
    again, _ = merge("a.ipynb", merged, published(new))
    assert marked(again) == ["Deal", "ins:"] and len(again["cells"]) == len(merged["cells"])


def edited(cells, rng, fresh):
    """Make a few random changes. `fresh` gives texts that nobody else has."""
    cells = copy.deepcopy(cells)
    for _ in range(rng.randrange(6)):
        at, text = rng.randrange(len(cells) + 1), next(fresh)
        text = rng.choice([text, text.title(), f"def f{rng.randrange(4)}():\n    {text}"])
        match rng.choice(["add", "change", "change", "delete", "move", "copy"]):
            case "change" if cells[at:]:
                cells[at]["source"] += f"\n{text}"
            case "delete" if cells[at:]:
                del cells[at]
            case "move" if cells[at:]:
                cells.insert(rng.randrange(len(cells)), cells.pop(at))
            case "copy" if cells:
                cells.insert(at, rng.choice(cells) | {"id": next(fresh)})
            case _:
                cells.insert(at, cell(next(fresh), text))
    return cells


def plain(one):
    return source_of(one).strip()


@pytest.mark.parametrize("seed", range(10))
def test_no_students_text_is_lost_and_every_correction_arrives(seed):
    rng, seen = random.Random(seed), Counter()
    for _ in range(100):
        ours, theirs = (f"student{n}" for n in count()), (f"course{n}" for n in count())
        course = [cell(next(theirs), rng.choice(["", "Try it.", next(theirs)])) for _ in range(8)]
        ids_of = rng.choice([dict, dict, without_ids, with_counting_ids])

        def publish(cells, ids_of=ids_of):
            return published(ids_of({"cells": cells})["cells"])

        mine, given = publish(course), []
        for _ in range(3):
            given.append(versions.version_of(publish(course)))
            before = set(map(plain, course))
            for one in mine["cells"]:
                one["source"] = source_of(one)
            mine = mine | {"cells": edited(mine["cells"], rng, ours)}
            for resave in (without_ids, with_new_ids, without_metadata, with_windows_lines):
                mine = resave(mine) if rng.random() < 0.15 else mine
            new = publish(course := edited(course, rng, theirs))
            untouched = copy.deepcopy(mine)
            merged, words = merge("a.ipynb", mine, new, given)
            assert mine == untouched

            written = [one for one in mine["cells"] if "student" in plain(one).lower()]
            kept = [one for one in merged["cells"] if "student" in plain(one).lower()]
            assert sorted(kept, key=str) == sorted(written, key=str)
            keys = {correction.read(plain(one))[0] for one in merged["cells"]}
            for one, mark in zip(course, versions.marks_of(new), strict=True):
                arrived = plain(one) in map(plain, merged["cells"]) or mark.digest in keys
                assert arrived or plain(one) in before
            ids = [one["id"] for one in merged["cells"] if "id" in one]
            assert len(ids) == len(set(ids))
            assert merge("a.ipynb", merged, new, given) == (merged, "")
            seen.update(word for word in ("corrected", "removed", "beside") if word in words)
            mine = merged if words else mine
    assert len(seen) == 3 and min(seen.values()) > 20


@pytest.mark.parametrize("resave", [dict, without_ids, with_new_ids, with_windows_lines])
def test_a_notebook_that_was_only_opened_becomes_the_new_one(resave):
    rng, theirs = random.Random(0), (f"course{n}" for n in count())
    for _ in range(300):
        old = [cell(next(theirs), rng.choice(["Try it.", next(theirs)])) for _ in range(8)]
        new = edited(old, rng, theirs)
        merged, _ = merge("a.ipynb", resave(published(old)), published(new))
        assert list(map(plain, under_the_summary(merged))) == list(map(plain, new))
