"""Load every exercise. The fork server does this once, so that no hand-in's process has to."""

from contextlib import suppress

from cardkit.course.catalogue import KIT

for name in KIT:
    with suppress(Exception):  # It is raised again, and reported, when that exercise is marked.
        KIT[name]
