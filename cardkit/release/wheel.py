"""Make a wheel of a package that is installed here."""

import base64
import csv
import hashlib
import io
from collections.abc import Mapping
from importlib.metadata import distribution

from cardkit.common.files import zipped

_WHEEL = "Wheel-Version: 1.0\nGenerator: cardkit\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def stem_of(name: str) -> str:
    """Return how the names of a package's wheel and of its folders of metadata begin."""
    return f"{name}-{distribution(name).version}"


def wheel(name: str, contents: Mapping[str, bytes]) -> bytes:
    """Return a wheel of these files. It asks for no other package."""
    installed, about = distribution(name), f"{stem_of(name)}.dist-info"
    metadata = f"Metadata-Version: 2.1\nName: {name}\nVersion: {installed.version}\n"
    contents = dict(contents) | {
        f"{about}/METADATA": metadata.encode(),
        f"{about}/WHEEL": _WHEEL.encode(),
    }
    for file in installed.files or ():
        if file.name.upper().startswith("LICENSE") and file.parts[0].endswith(".dist-info"):
            contents[f"{about}/licenses/{file.name}"] = file.read_binary()
    record = io.StringIO()
    rows = [(path, _digest(data), len(data)) for path, data in contents.items()]
    csv.writer(record).writerows([*rows, (f"{about}/RECORD", "", "")])
    contents[f"{about}/RECORD"] = record.getvalue().encode()
    return zipped(contents, dated=False)


def _digest(data: bytes) -> str:
    return "sha256=" + base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")
