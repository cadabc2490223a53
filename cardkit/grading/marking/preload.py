"""Load every exercise. The fork server does this once, so that no hand-in's process has to."""

import gc
from contextlib import suppress

from cardkit.course.catalogue import KIT
from cardkit.grading.marking.answers import set_up_of

for name in KIT:
    with suppress(Exception):  # It is raised again, and reported, when that exercise is marked.
        KIT[name]
        set_up_of(name, KIT)
gc.freeze()  # A collection in a fork would copy every page that it looks at.
