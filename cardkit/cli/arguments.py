"""The argument types and the options that several commands share."""

import argparse
import re
from pathlib import Path


def a_path(text: str) -> Path:
    """A path, in which ~ is the home folder on every system."""
    return Path(text).expanduser()


def a_count(text: str) -> int:
    """A whole number, perhaps with its thousands set apart."""
    if not re.fullmatch(r"-?(\d{1,18}|\d{1,3}([,_]\d{3}){1,5})", text.strip(), flags=re.ASCII):
        raise argparse.ArgumentTypeError(f"this must be a whole number, not {text!r}")
    return int(text.replace(",", ""))


def at_least_one(text: str) -> int:
    """A count from 1 to a million."""
    if not 1 <= a_count(text) <= 1_000_000:
        raise argparse.ArgumentTypeError(f"this must be from 1 to 1,000,000, not {text}")
    return a_count(text)


def _a_port(text: str) -> int:
    """A port to listen on."""
    if not text.isdecimal() or not 1 <= int(text) <= 65535:
        raise argparse.ArgumentTypeError(f"a port is a number from 1 to 65535, not {text!r}")
    return int(text)


def add_server_options(command: argparse.ArgumentParser) -> None:
    """Add the options of a command that serves a page."""
    command.add_argument("--no-browser", action="store_true", help="only print the address")
    command.add_argument("--port", type=_a_port, help="listen on this port")
