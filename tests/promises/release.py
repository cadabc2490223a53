"""What each release made, and what was written for it. Nothing in their folders is ever edited."""

import zipfile
from pathlib import Path

FIRST, SECOND = (Path(__file__).parent / commit for commit in ("fa02a46", "b63d858"))


def unpack(name, folder, release=FIRST):
    with zipfile.ZipFile(release / name) as archive:
        archive.extractall(folder)
    return folder
