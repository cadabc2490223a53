"""What commit fa02a46 made, and what was written for it. Nothing in its folder is ever edited."""

import zipfile
from pathlib import Path

RELEASE = Path(__file__).parent / "fa02a46"


def unpack(name, folder):
    with zipfile.ZipFile(RELEASE / name) as archive:
        archive.extractall(folder)
    return folder
