"""The `judgeaudit` command. It loads only what the chosen command needs."""

import atexit
import gc
import io
import os
import sys
from argparse import Namespace
from importlib import import_module

from adjudication.errors import InputError
from judgeaudit.commands.arguments import COMMANDS, build_parser
from judgeaudit.commands.exits import Exit

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "judgeaudit.settings")


def main() -> None:
    _tune_interpreter()
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A pipe on Windows has no minus sign, and a report must not be lost for want of one.
        sys.stdout.reconfigure(errors="backslashreplace")
    words = sys.argv[1:] or ["--help"]
    if words[0] not in COMMANDS and not words[0].startswith("-"):
        return import_module("django.core.management").execute_from_command_line()
    arguments = build_parser().parse_args(words)
    try:
        status = _run(arguments)
        sys.stdout.flush()
        sys.exit(status)
    except BrokenPipeError:
        # The reader, such as `head`, has had enough. Python would try to flush again on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(Exit.READER_GONE)
    except InputError as error:
        print(*error.problems, sep="\n", file=sys.stderr)
        sys.exit(Exit.BAD_INPUT)
    except KeyboardInterrupt:
        sys.exit(Exit.INTERRUPTED)


def _tune_interpreter() -> None:
    # Imports and tables make many objects and few cycles, so the collector mostly looks in vain.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    # Our matrices are small, and more threads would only spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def _run(arguments: Namespace) -> Exit:
    if arguments.demo:
        import_module("judgeaudit.home").move_to_demo_home()
    if arguments.needs_database:
        _open_database()
    return import_module(f"judgeaudit.commands.{arguments.command}").main(arguments)


def _open_database() -> None:
    import_module("django").setup()
    db = import_module("django.db")
    # Left open, SQLite keeps what was written in a second file, which a copy would miss.
    atexit.register(db.connections.close_all)
    try:
        import_module("judgeaudit.embedded").migrate()
    except db.OperationalError as error:
        raise InputError(f"The database cannot be used: {error}") from error
