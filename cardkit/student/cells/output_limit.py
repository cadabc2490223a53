"""Cut a flood of output, and keep its beginning and its end. The cell itself goes on.

Every output has a weight, which stands for its cost to the page and to the saved file. Once a cell
has used up its room, the latest outputs are held back until it ends or asks for input.
What is written over or cleared gives its room back, and is only sent less often.
"""

import builtins
import re
import sys
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from time import monotonic
from typing import Any, Self

from cardkit.common.wording import counted
from cardkit.report import BAD, Report, prose, verbatim
from cardkit.runner.kernel import PAGE
from cardkit.runner.variables import Variable

# A character weighs 1. So there is room for about 4,000 short lines, or 190 small pictures.
_ROOM, _ROOM_AT_THE_END = 500_000, 5_000
_A_LINE, _A_MESSAGE = 100, 2_500
# A page holds an image far more easily than text. There is room for 20 MB of them.
_IMAGE_BYTES_A_CHARACTER = 40
_IMAGE_TYPES = ("image/", "audio/", "video/", "application/pdf")
_EMBEDDED = re.compile(r";base64,[\w+/=\\\n]+", re.ASCII)
_MAX_TEXT, _MAX_DISPLAY = 200_000, 10_000_000
_UPDATES_A_SECOND = 50
_FLUSHES_A_SECOND, _FLUSHES_AT_ONCE = 10, 2_000
_LATEST_LINES = 5
_MAX_WIDTH, _REDRAWS_A_SECOND = 1_000, 40  # Of a progress line.
_KERNELS = ("ipykernel", "pyodide_kernel")
_TO_INTERRUPT = "If a cell like this does not end, {}. Then look for a loop that goes on for ever."
# In JupyterLab, what was printed before the note scrolls in a box, and the note stays in view.
_IN_SIGHT = """<style class="ck-flood">
.jp-OutputArea-child:has(~ * .ck-flood) .jp-RenderedText { max-height: 12em; overflow: auto; }
.jp-Cell .jp-Cell-outputArea:has(.ck-flood) { overflow: visible; }
.jp-OutputArea-child:has(.ck-flood) {
  position: sticky; bottom: 0; background: var(--jp-layout-color0);
}
</style>"""

Withheld = tuple[Callable[[Any], object], Any]
"""An output that is held back: what sends it, and its text or its data by media type."""


class RateLimiter:
    """Allows something so many times a second, after a first `burst`."""

    def __init__(self, rate: float, burst: float) -> None:
        self._rate, self._burst = rate, burst
        self._left, self._last = burst, monotonic()

    def allows(self) -> bool:
        """Whether it may happen now. If so, it is counted."""
        before, self._last = self._last, monotonic()
        self._left = min(self._burst, self._left + (self._last - before) * self._rate)
        is_allowed = self._left >= 1
        self._left -= is_allowed
        return is_allowed


class ProgressLine:
    """Merges the writes to a line that is redrawn with `\\r`. It takes up only its `width`."""

    def __init__(self) -> None:
        self.width = self._column = 0
        self._pace = RateLimiter(_REDRAWS_A_SECOND, burst=_REDRAWS_A_SECOND)
        self._waiting = [""]  # The pieces between the carriage returns that have not been sent.

    def add(self, text: str) -> bool:
        """Take a text and return True, unless it is not a part of such a line."""
        if "\n" in text or not (self.width or "\r" in text):
            return False
        first, *others = text.split("\r")
        columns = [self._column + len(first), *map(len, others)]
        if max(columns) > _MAX_WIDTH:
            return False
        self.width, self._column = max(1, self.width, *columns), columns[-1]
        self._waiting[-1] += first
        for piece in others:
            if len(self._waiting) == 3:  # Of an earlier piece, only what sticks out still shows.
                over = self._waiting.pop()
                self._waiting[1] = over + self._waiting[1][len(over) :]
            self._waiting.append(piece)
        return True

    def due(self) -> str:
        """Return what to send now, which is nothing if the page has enough to draw."""
        return self._take() if self._waiting != [""] and self._pace.allows() else ""

    def end(self) -> str:
        """Return what is still to send, because other output follows."""
        self.width = self._column = 0
        return self._take()

    def _take(self) -> str:
        text, self._waiting = "\r".join(self._waiting), [""]
        return text


class OutputLimit:
    """Stands between a kernel's streams and displays, and the page."""

    def __init__(self, shell: Any) -> None:
        self._shell = shell
        self._publish, self._clear = shell.display_pub.publish, shell.display_pub.clear_output
        self._show_result = shell.displayhook.write_format_data
        self._streams: set[Any] = set()
        self._unflushed: set[Any] = set()
        self._input: Callable[..., str] = builtins.input
        self._held: deque[Withheld] = deque(maxlen=_ROOM_AT_THE_END)
        self._held_updates: dict[object, Callable[[], object]] = {}
        self._updates = RateLimiter(_UPDATES_A_SECOND, burst=_UPDATES_A_SECOND)
        self._line, self._line_stream = ProgressLine(), None
        self._frame: list[Callable[[], object]] | None = None  # Of an animation that is too fast.
        self._notes = 0
        self._start_afresh()

    @contextmanager
    def installed(self) -> Iterator[Self]:
        """Limit the shell's output until the block ends."""
        shell = self._shell
        patches: Any = (
            (shell.display_pub, "publish", self._display),
            (shell.display_pub, "clear_output", self._clear_output),
            (shell.displayhook, "write_format_data", self._result),
        )
        # matplotlib shows its figures in `post_execute`, and `post_run_cell` comes after that.
        events: dict[str, Any] = {"pre_execute": self._begin, "post_execute": self.release}
        with ExitStack() as undo:
            for owner, name, method in patches:
                undo.enter_context(Variable(name, vars(owner)).holding(method))
            for event, method in (events | {"post_run_cell": self.release}).items():
                shell.events.register(event, method)
                undo.callback(shell.events.unregister, event, method)
            undo.callback(self._let_go)
            self._begin()
            yield self

    def release(self, *_: object) -> None:
        """Show the end of what was held back, and make room again."""
        self._end_line()
        self._show_frame()
        ending, updates = self._ending(), self._held_updates
        if self._next_note:
            self._note(self._summary(ending))
        self._start_afresh()
        self._held_updates = {}
        for send, content in ending:
            send(content)
        for update in updates.values():
            update()

    def _start_afresh(self) -> None:
        self._flushes = RateLimiter(_FLUSHES_A_SECOND, burst=_FLUSHES_AT_ONCE)
        self._cleared, self._since = 0, monotonic()  # The weight that was cleared since then.
        self._make_room()

    def _make_room(self) -> None:
        self._room = _ROOM
        self._held.clear()
        self._held_lines = self._held_displays = 0
        self._next_note = 0.0

    # ------------------------------------------------------------ what the kernel calls

    def _begin(self) -> None:
        """Take over the streams and input() anew, since IPython wraps them for each cell.

        Its wrapper of `write` is bypassed, because that keeps every line in memory.
        """
        self._start_afresh()
        for stream in (sys.stdout, sys.stderr):
            if type(stream).__module__.startswith(_KERNELS):
                self._streams.add(stream)
                stream.write = partial(self._write, stream)  # type: ignore[method-assign]
                stream.flush = partial(self._flush, stream)  # type: ignore[method-assign]
        if builtins.input != self._ask:
            self._input, builtins.input = builtins.input, self._ask

    def _let_go(self) -> None:
        self.release()
        for stream in self._streams:  # IPython is going to put back the `write` that it found.
            vars(stream).pop("write", None)
            vars(stream).pop("flush", None)
        self._room = sys.maxsize
        if builtins.input == self._ask:
            builtins.input = self._input

    def _write(self, stream: Any, text: str) -> int:
        if not isinstance(text, str):
            raise TypeError(f"write() argument must be str, not {type(text).__name__}")
        if stream is not self._line_stream:
            self._end_line()
            self._line_stream = stream
        send, rest, width = partial(self._print, stream), text, self._line.width
        if self._room > 0 and self._line.add(text):
            self._room -= self._line.width - width
            if due := self._line.due():
                self._send(send, due)
            return len(text)
        self._end_line()
        if self._room > 0:
            first = _first_part(text, self._room)
            self._room -= _weight(first)
            self._send(send, first)
            if not (rest := text[len(first) :]):
                return len(text)
            self._room = 0
        self._held_lines += rest.count("\n")
        self._hold(send, rest[-_ROOM_AT_THE_END:])
        return len(text)

    def _flush(self, stream: Any) -> None:
        """What is not flushed is sent by the kernel a moment later."""
        if stream in self._unflushed and self._room > 0 and self._flushes.allows():
            self._unflushed.discard(stream)
            type(stream).flush(stream)

    def _ask(self, *prompt: object, **options: object) -> str:
        self.release()
        return self._input(*prompt, **options)

    def _display(self, data: dict[str, Any], *more: Any, **options: Any) -> None:
        def send(data: dict[str, Any]) -> None:
            self._after_the_streams(self._publish, data, *more, **options)

        self._end_line()
        data = _shortened(data)
        if options.get("update"):
            self._update(str(options.get("transient")), partial(send, data))
        elif self._room > 0:
            self._send(send, data)
            self._room -= _weight(data)
        else:
            self._held_displays += 1
            if _weight(data) > _ROOM_AT_THE_END:  # Nothing earlier is going to fit beside it.
                self._held.clear()
            self._hold(send, data)

    def _update(self, display: str, send: Callable[[], object]) -> None:
        """An update takes no room, but the page can only draw so many."""
        self._held_updates[display] = send
        if self._updates.allows():
            self._send(self._held_updates.pop(display))

    def _clear_output(self, wait: bool = False) -> None:
        """An animation may use one room a second. After that, only its latest frame is kept."""
        self._end_line()
        self._cleared += _ROOM - self._room + _A_MESSAGE
        if monotonic() > self._since + 1:
            self._start_afresh()
        self._make_room()
        self._frame = [] if self._cleared > _ROOM else None
        self._send(self._after_the_streams, self._clear, wait)

    def _result(self, data: dict[str, Any], *more: Any) -> None:
        self.release()
        self._show_result(_shortened(data), *more)

    # ------------------------------------------------------------ what is held back

    def _send(self, send: Callable[..., object], *arguments: object, **options: object) -> None:
        if self._frame is not None and monotonic() < self._since + 1:
            self._frame.append(partial(send, *arguments, **options))
        else:
            self._show_frame()
            send(*arguments, **options)

    def _print(self, stream: Any, text: str) -> None:
        self._unflushed.add(stream)
        type(stream).write(stream, text)

    def _after_the_streams(self, send: Any, *arguments: object, **options: object) -> None:
        for stream in self._streams:
            type(stream).flush(stream)
        send(*arguments, **options)

    def _show_frame(self) -> None:
        frame, self._frame = self._frame, None
        for send in frame or ():
            send()

    def _end_line(self) -> None:
        if self._line.width and (rest := self._line.end()):
            self._send(self._print, self._line_stream, rest)

    def _hold(self, send: Callable[[Any], object], content: Any) -> None:
        self._held.append((send, content))
        if monotonic() > self._next_note:
            printed = "".join(text for _, text in self._ending() if isinstance(text, str))
            latest = "\n".join(line[-200:] for line in printed.splitlines()[-_LATEST_LINES:])
            words = "It is still running, and its last output will be shown when it ends."
            self._note(words, latest)

    def _note(self, words: str, latest: str = "") -> None:
        """Show the note about this flood, or bring it up to date."""
        is_new, self._next_note = not self._next_note, monotonic() + 1
        self._notes += is_new
        blocks = [prose(words, "This cell shows too much, so its output is cut here.")]
        blocks += [prose(_TO_INTERRUPT.format(PAGE.how_to_interrupt))]
        blocks += [verbatim(latest)] if latest.strip() else []
        note = Report(blocks, BAD)
        self._send(
            self._after_the_streams,
            self._publish,
            {"text/plain": note.message, "text/html": _IN_SIGHT + note._repr_html_()},
            {},
            transient={"display_id": f"cardkit-{id(self)}-{self._notes}"},
            update=not is_new,
        )

    def _ending(self) -> list[Withheld]:
        """Return the last outputs that fit, from the start of a line."""
        ending: list[Withheld] = []
        room = _ROOM_AT_THE_END
        for send, content in reversed(self._held.copy()):
            if isinstance(content, str) and _weight(content) > room:
                content = _first_part(content[::-1], room)[::-1]
            ending.append((send, content))
            if (room := room - _weight(content)) <= 0:
                return _from_a_whole_line(ending[::-1])
        return ending[::-1]

    def _summary(self, ending: list[Withheld]) -> str:
        texts = [content for _, content in ending if isinstance(content, str)]
        lines = self._held_lines - sum(text.count("\n") for text in texts)
        displays = self._held_displays - (len(ending) - len(texts))
        amounts = [counted(n, unit) for n, unit in ((lines, "line"), (displays, "display")) if n]
        left_out = f"Left out: {' and '.join(amounts)}. " if amounts else ""
        return f"{left_out}The last output is below."


def _weight(content: str | dict[str, Any]) -> int:
    if isinstance(content, str):
        return len(content) + _A_LINE * content.count("\n")
    images = _size({kind: content[kind] for kind in content if kind.startswith(_IMAGE_TYPES)})
    images += sum(map(len, _EMBEDDED.findall(str(content.get("text/html", "")))))
    return _A_MESSAGE + (_size(content) - images) // 2 + images // _IMAGE_BYTES_A_CHARACTER


def _size(data: dict[str, Any]) -> int:
    return sum(len(form) for form in data.values() if isinstance(form, str | bytes))


def _first_part(text: str, room: int) -> str:
    """Return as much of a text as uses up the room, and the rest of that line if it is short."""
    if len(text) <= room and _weight(text) <= room:
        return text
    kept = []
    for line in text[: room + _A_LINE].splitlines(keepends=True):
        kept.append(line[: room + _A_LINE])
        if (room := room - _weight(line)) <= 0:
            break
    return "".join(kept)


def _from_a_whole_line(ending: list[Withheld]) -> list[Withheld]:
    """Drop the piece of a line that an ending begins with, unless that is all there is."""
    for index, (send, content) in enumerate(ending):
        if not isinstance(content, str):
            return ending[index:]
        if "\n" in content:
            rest = [(send, content.partition("\n")[2]), *ending[index + 1 :]]
            return rest if any(content for _, content in rest) else ending
    return ending


def _shortened(data: dict[str, Any]) -> dict[str, Any]:
    """Cut the middle out of a huge text, and drop the other forms of a huge display."""
    text = str(data.get("text/plain", ""))
    if len(text) > _MAX_TEXT:
        half = _ROOM_AT_THE_END
        cut = f"\n… This is too long to show, so {len(text) - 2 * half:,} characters are cut …\n"
        data = data | {"text/plain": (text := text[:half] + cut + text[-half:])}
    if _size(data) > _MAX_DISPLAY:
        return {"text/plain": f"{text}\nThis is too large to show, so only its text form is here."}
    return data
