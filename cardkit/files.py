"""Write a file so that a crash cannot leave half of it."""

import os
from pathlib import Path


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
