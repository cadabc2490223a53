"""A Jupyter Server extension that gives each student on a JupyterHub a work folder.

CARDKIT_RELEASE names the release to take the course from. With CARDKIT_UPDATE=1 each start takes
its corrections. Otherwise the page offers them.
"""

import os
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from jupyter_server.auth.decorator import authorized
from jupyter_server.base.handlers import APIHandler
from jupyter_server.utils import url_path_join
from tornado import web

from cardkit.catalogue.courses import MATERIAL
from cardkit.common.usage import UsageError
from cardkit.release import workspace
from cardkit.release.source import opened
from cardkit.release.workspace import News

_FOLDER = "cardkit-course"


def _prepare(root: str, update: bool) -> News:
    named = os.environ.get("CARDKIT_RELEASE")
    release = Path(named) if named else None
    with opened(release) if release else nullcontext(MATERIAL) as source:
        return workspace.prepare(Path(root) / _FOLDER, source, release, update=update)


class _UpdateHandler(APIHandler):
    """page/static/served.js asks what is waiting, and then for the update."""

    auth_resource = "contents"

    @web.authenticated
    @authorized
    def get(self) -> None:
        self.finish({"offer": self._news(update=False).offer()})

    @web.authenticated
    @authorized
    def post(self) -> None:
        news = self._news(update=True)
        changed = [f"{_FOLDER}/{name}" for name in news.changed]
        self.finish({"changed": changed, "lines": news.done()})

    def _news(self, update: bool) -> News:
        try:
            return _prepare(self.contents_manager.root_dir, update)
        except (UsageError, OSError) as error:
            raise web.HTTPError(500, "%s", error) from None


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: Any) -> None:
    """Add what the student's folder lacks."""
    app = server.web_app
    app.add_handlers(".*$", [(url_path_join(server.base_url, "cardkit/update"), _UpdateHandler)])
    app.settings.setdefault("page_config_data", {})["cardkitHub"] = True
    update = os.environ.get("CARDKIT_UPDATE", "").lower() in ("1", "true", "yes")
    for line in _prepare(server.root_dir, update).done():
        server.log.info("cardkit: %s", line)
