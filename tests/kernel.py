"""Run cells in a real kernel, and keep their outputs as a page would."""

import re
from contextlib import contextmanager

from jupyter_client.manager import KernelManager

from tests.patience import SECONDS


class Outputs(list):
    """A cell's outputs, with updates and clears applied. `messages` is how many it took."""

    messages = 0

    def take(self, kind, content):
        self.messages += 1
        if kind == "clear_output":
            self.clear()
        elif kind == "update_display_data":
            for output in self:
                if output.get("transient") == content["transient"]:
                    output.update(content)
        elif kind in ("stream", "display_data", "execute_result", "error"):
            self.append(content)

    @property
    def text(self):
        def words(output):
            lines = output.get("traceback") or [output.get("data", {}).get("text/plain", "")]
            return output["text"] if "text" in output else "\n".join(lines) + "\n"

        return re.sub(r"\x1b\[[0-9;]*m", "", "".join(map(words, self)))


class Kernel:
    def __init__(self, manager, client):
        self._manager, self._client = manager, client

    def run(self, source, interrupt_at=None, replies=(), echo=False):
        """`interrupt_at` is a text to wait for. A prompt with no reply left is interrupted too.

        With `echo`, each prompt and its reply are among the outputs, under "typed".
        """
        client, outputs, replies = self._client, Outputs(), list(replies)

        def on_output(message):
            nonlocal interrupt_at
            outputs.take(message["msg_type"], message["content"])
            if interrupt_at and interrupt_at in str(message["content"]):
                interrupt_at = None
                self._manager.interrupt_kernel()

        def on_prompt(message):
            if echo and replies:
                outputs.append({"typed": (message["content"]["prompt"], replies[0])})
            client.input(replies.pop(0)) if replies else self._manager.interrupt_kernel()

        hooks = {"output_hook": on_output, "stdin_hook": on_prompt}
        client.execute_interactive(
            source, allow_stdin=True, stop_on_error=False, timeout=SECONDS, **hooks
        )
        return outputs


@contextmanager
def running_kernel(folder, **options):
    """A plain ipykernel, as VS Code or anyone's own Jupyter would start it."""
    manager = KernelManager()
    manager.start_kernel(cwd=str(folder), **options)
    client = manager.client()
    client.start_channels()
    try:
        client.wait_for_ready(SECONDS)
        yield Kernel(manager, client)
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)
