"""The merge, as the web edition's page calls it in a kernel of its own."""

import json

from cardkit.release.updating.merge import merge
from cardkit.release.updating.versions import UnusableError, parse


def print_merged(request: str) -> None:
    """Take a file's `name`, `mine` and `new` as JSON. Print `notebook` and `words`, or `fault`."""
    asked = json.loads(request)
    try:
        notebook, words = merge(asked["name"], parse(asked["mine"]), parse(asked["new"]))
        print(json.dumps({"notebook": notebook, "words": words}))
    except UnusableError as why:
        print(json.dumps({"fault": str(why)}))
