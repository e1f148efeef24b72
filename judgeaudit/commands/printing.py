"""What is safe to put on standard output."""

import sys

from adjudication.canonical import readable_json


def plain(text: str) -> str:
    """A name from a file must not reach the terminal as a control sequence."""
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)


def print_json(value: object) -> None:
    sys.stdout.buffer.write(readable_json(value))
