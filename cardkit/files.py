"""Write a file safely, and read those of an installed package."""

import os
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

_COMPILED = (".pyc", ".so", ".pyd")


def replace(path: Path, contents: str | bytes) -> None:
    """Write the whole file in one move."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{os.getpid()}.tmp")
    try:
        draft.write_bytes(
            contents if isinstance(contents, bytes) else contents.encode("utf-8", "replace")
        )
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def package_files(package: str) -> Iterator[tuple[str, bytes]]:
    """Yield each file's name and contents, except compiled code and the kit's notebooks."""
    spec = find_spec(package)
    assert spec is not None and spec.origin is not None
    folder = Path(spec.origin).parent
    for path in sorted(folder.rglob("*")):
        inside = path.relative_to(folder.parent)
        if path.is_file() and path.suffix not in _COMPILED and "material" not in inside.parts:
            yield inside.as_posix(), path.read_bytes()
