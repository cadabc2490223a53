"""Serve the desk on loopback, to whoever has the token."""

import asyncio
import secrets
import webbrowser
from importlib.resources import files
from pathlib import Path

from markupsafe import escape
from tornado.httpserver import HTTPServer
from tornado.netutil import bind_sockets
from tornado.web import Application, HTTPError, RequestHandler

from cardkit.common.usage import UsageError
from cardkit.gradebook.desk.actions import Form, OutOfDateError, perform
from cardkit.gradebook.desk.session import DeskSession
from cardkit.gradebook.desk.views import DeskPage

_HOST = "127.0.0.1"
_MAX_BODY = 2_000_000
_KINDS = {"css": "text/css", "js": "text/javascript"}
# A verdict's frame inherits this, and is sandboxed as well.
_POLICY = (
    "default-src 'none'; script-src 'self'; connect-src 'self'; style-src 'self' 'unsafe-inline'; "
    "img-src data:; form-action 'none'; base-uri 'none'; frame-ancestors 'none'"
)


def open_desk(folder: Path, marker: str, port: int | None, browser: bool) -> None:
    """Serve until Ctrl-C."""
    session = DeskSession(folder, marker)
    with session.held():  # A folder that cannot be read is refused here, and not in the browser.
        pass
    asyncio.run(_serve(session, port or 0, browser))


async def _serve(session: DeskSession, port: int, browser: bool) -> None:
    token = secrets.token_hex(24)
    routes = [("/", _Desk), (r"/desk\.(css|js)", _Static)]
    application = Application(routes, session=session, token=token, log_function=lambda _: None)
    try:
        sockets = bind_sockets(port, _HOST)
    except OSError as error:
        raise UsageError(f"Port {port} is not free ({error.strerror}). Try another.") from None
    HTTPServer(application, max_body_size=_MAX_BODY).add_sockets(sockets)
    address = f"http://{_HOST}:{sockets[0].getsockname()[1]}/?token={token}"
    print(f"The desk is at {address}\nEach action is saved at once. Ctrl-C stops it.", flush=True)
    if browser:
        asyncio.get_running_loop().run_in_executor(None, webbrowser.open, address)
    await asyncio.Event().wait()


class _Guarded(RequestHandler):
    def set_default_headers(self) -> None:
        self.set_header("Content-Security-Policy", _POLICY)
        self.set_header("X-Content-Type-Options", "nosniff")
        self.set_header("Referrer-Policy", "no-referrer")
        self.set_header("Cache-Control", "no-store")

    def prepare(self) -> None:
        given = self.get_query_argument("token", "").encode()
        if not secrets.compare_digest(given, self.settings["token"].encode()):
            raise HTTPError(403, reason="Open the address that cardkit review printed")


class _Static(_Guarded):
    def get(self, kind: str) -> None:
        self.set_header("Content-Type", f"{_KINDS[kind]}; charset=utf-8")
        self.write(files(__package__).joinpath("static", f"desk.{kind}").read_bytes())


class _Desk(_Guarded):
    def get(self) -> None:
        session = self.settings["session"]
        query = {name: self.get_query_argument(name) for name in self.request.query_arguments}
        try:
            with session.held():
                html = DeskPage(session, query).html()
        except (UsageError, OSError) as why:
            self.set_status(503)
            html = (
                f"<!doctype html><title>Marking desk</title><p>{escape(why)} Then reload this page."
            )
        self.write(html.encode("utf-8", "replace"))

    def post(self) -> None:
        session = self.settings["session"]
        fields = {name: self.get_body_argument(name) for name in self.request.body_arguments}
        try:
            with session.held():
                self.write(
                    {"said": perform(session, Form(fields, self.get_body_arguments("student")))}
                )
        except (UsageError, OSError) as why:
            self.set_status(409 if isinstance(why, OutOfDateError) else 400)
            self.write({"said": str(why)})
