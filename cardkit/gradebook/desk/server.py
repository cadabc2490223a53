"""Serve the desk on loopback, to whoever has the token."""

import asyncio
import secrets
import webbrowser
from contextlib import suppress
from importlib.resources import files
from pathlib import Path

from markupsafe import escape
from tornado.httpserver import HTTPServer
from tornado.netutil import bind_sockets
from tornado.web import Application, HTTPError, RequestHandler

from cardkit.common.usage import UsageError
from cardkit.gradebook.desk.actions import Form, NoReasonError, OutOfDateError, perform
from cardkit.gradebook.desk.session import DeskSession
from cardkit.gradebook.desk.views import DeskPage

_HOST = "127.0.0.1"
_MAX_BODY = 50_000_000  # A gradebook comes in one.
# In seconds: the pause after which the desk writes the sheet and the pages, and how long it goes on
# with those before it looks for a request.
_PAUSE, _STINT = 1.5, 0.03
_KINDS = {"css": "text/css", "js": "text/javascript"}
# A verdict's frame inherits this, and is sandboxed as well.
_POLICY = (
    "default-src 'none'; script-src 'self'; connect-src 'self'; style-src 'self' 'unsafe-inline'; "
    "img-src data:; form-action 'none'; base-uri 'none'; frame-ancestors 'none'"
)


def open_desk(folder: Path, marker: str, port: int | None, browser: bool) -> None:
    """Serve until Ctrl-C."""
    session = DeskSession(folder, marker)
    try:
        asyncio.run(_serve(session, port or 0, browser))
    finally:
        with session.held():
            session.write_up()


class _BackgroundWriter:
    """Brings the results folder up to date, in the pauses between requests."""

    def __init__(self, session: DeskSession) -> None:
        self._session = session
        self._timer: asyncio.TimerHandle | None = None

    def wait(self, seconds: float = _PAUSE) -> None:
        """Begin to wait afresh."""
        if self._timer:
            self._timer.cancel()
        self._timer = asyncio.get_running_loop().call_later(seconds, self._write)

    def _write(self) -> None:
        session, pause = self._session, _PAUSE
        if session.is_written_up:
            return
        with suppress(UsageError, OSError), session.held():  # The next request reports any trouble.
            session.write_up(_STINT)
            pause = _PAUSE if session.is_a_guest or session.trouble else _STINT / 3
        self.wait(pause)


async def _serve(session: DeskSession, port: int, browser: bool) -> None:
    token, writer = secrets.token_hex(24), _BackgroundWriter(session)
    routes = [("/", _Desk), (r"/desk\.(css|js)", _Static), (r"/exported/(.+)", _Exported)]
    application = Application(
        routes, session=session, writer=writer, token=token, log_function=lambda _: None
    )
    writer.wait()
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


class _Exported(_Guarded):
    def get(self, name: str) -> None:
        *_, paths = self.settings["session"].exported or [()]
        path = next((path for path in paths if path.name == name and path.is_file()), None)
        if not path:
            raise HTTPError(404)
        self.set_header("Content-Type", "application/octet-stream")
        self.set_header("Content-Disposition", f'attachment; filename="{name}"')
        self.write(path.read_bytes())


class _Desk(_Guarded):
    def on_finish(self) -> None:
        self.settings["writer"].wait()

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
            self.write({"said": str(why), "needs": "why" if isinstance(why, NoReasonError) else ""})
