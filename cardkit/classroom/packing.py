"""The files of an installed package, for carrying it to where nothing can be installed."""

from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

_COMPILED = (".pyc", ".so", ".pyd")


def package_files(package: str) -> Iterator[tuple[str, bytes]]:
    """Yield each file's name and contents, except compiled code and the kit's notebooks."""
    spec = find_spec(package)
    assert spec is not None and spec.origin is not None
    folder = Path(spec.origin).parent
    for path in sorted(folder.rglob("*")):
        inside = path.relative_to(folder.parent)
        if path.is_file() and path.suffix not in _COMPILED and "material" not in inside.parts:
            yield inside.as_posix(), path.read_bytes()
