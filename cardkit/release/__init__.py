"""Get the course to its readers: builds, editions, updates, slides and the web site."""

import sys

# nbformat and Jupyter's server import jsonschema. That does without this parser of addresses,
# which takes seconds to build its grammar.
UNWANTED_MODULE = "rfc3987_syntax"
sys.modules.setdefault(UNWANTED_MODULE, None)  # type: ignore[arg-type]
