"""The first module that Python runs in the browser. It spares each kernel the work of the last.

Pyodide and its wheels have no bytecode, and an instructor's Python cannot make any for them. So
every kernel would compile some 700 modules again.
`python.js` keeps what one has compiled in the browser's cache, and gives it to the next.
"""

import marshal
import sys
import zipimport
from importlib import _bootstrap_external
from importlib.util import MAGIC_NUMBER, source_hash
from types import CodeType, ModuleType


class Bytecode:
    """The compiled modules below one folder. Each is used only for the very same source."""

    def __init__(self, folder: str, stored: bytes) -> None:
        self._folder, self._has_changed = folder, False
        self._modules: dict[str, tuple[bytes, bytes]] = {}
        if stored.startswith(MAGIC_NUMBER):
            self._modules = marshal.loads(stored[len(MAGIC_NUMBER) :])

    def compile(self, source: bytes, path: str, mode: str, **options: int) -> CodeType:
        """Do what the built-in function does."""
        is_a_librarys = type(source) is bytes and str(path).startswith(self._folder)
        digest, kept = source_hash(source) if is_a_librarys else b"", self._modules.get(path)
        if kept and kept[0] == digest:
            return marshal.loads(kept[1])  # type: ignore[no-any-return]
        code: CodeType = compile(source, path, mode, **options)  # type: ignore[call-overload]
        if is_a_librarys:
            self._modules[path], self._has_changed = (digest, marshal.dumps(code)), True
        return code

    def to_store(self) -> bytes | None:
        """Return all the modules, if any has been compiled since the last time."""
        has_changed, self._has_changed = self._has_changed, False
        return MAGIC_NUMBER + marshal.dumps(self._modules) if has_changed else None


if __name__ == "sitecustomize":
    # Whatever is imported before this point is compiled each time, and pathlib imports much.
    with open(__file__.replace("sitecustomize.py", "bytecode"), "rb") as file:  # noqa: PTH123
        BYTECODE = Bytecode(f"{sys.prefix.rstrip('/')}/lib/", file.read())
    for loaders in (_bootstrap_external, zipimport):
        vars(loaders)["compile"] = BYTECODE.compile
    # IPython would import its whole terminal for this one name, and a browser has no terminal.
    sys.modules["IPython.terminal.embed"] = no_terminal = ModuleType("IPython.terminal.embed")
    vars(no_terminal)["embed"] = None
