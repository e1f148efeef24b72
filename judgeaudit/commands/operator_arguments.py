"""The flags of the commands that whoever hosts judgeaudit needs."""

from argparse import ArgumentParser
from pathlib import Path

OPERATOR_COMMANDS = {
    "workspace": "create a workspace, and print a link that logs its owner in",
    "backup": "write the whole database and its keys to one file",
    "restore": "fill an empty database, SQLite or PostgreSQL, from a backup",
}


def add_operator_arguments(commands: dict[str, ArgumentParser]) -> None:
    commands["workspace"].add_argument("name")
    commands["workspace"].add_argument("email", help="of its owner")
    commands["link"].add_argument(
        "--reset-two-factor", action="store_true", help="for someone who has lost their device"
    )
    commands["link"].add_argument(
        "--reset-password", action="store_true", help="end their sessions; they set a new one"
    )
    for name in ("backup", "restore"):
        commands[name].add_argument("file", type=Path, metavar="FILE.zip")
