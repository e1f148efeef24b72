"""Every command's flags. Nothing heavy is imported here, so that `--help` is instant."""

import math
import os
from argparse import ArgumentParser, ArgumentTypeError
from pathlib import Path

from adjudication.judges.markers import read_marker
from adjudication.limits import MIN_SHARE
from adjudication.vocabulary import Verdict
from judgeaudit.commands.operator_arguments import OPERATOR_COMMANDS, add_operator_arguments

COMMANDS = {
    "demo": "audit two simulated vendors on a sample study, and serve the results",
    "serve": "start the web server and a worker on this machine",
    "run": "import, freeze, call the judge and report, from a study file",
    "audit": "report on calls that were recorded elsewhere",
    "verify": "check an evidence pack's signature and files, and recount its figures",
    "link": "print a link that logs someone in, once",
    **OPERATOR_COMMANDS,
}
_HELD_OUT = {"--with-held-out": "include held-out texts and their replies"}
_OF_A_STUDY = {
    "--name-reviewers": "otherwise they appear by role",
    "--without-confidential": "leave out confidential texts and their replies",
}


def build_parser() -> ArgumentParser:
    parser = ArgumentParser(
        prog="judgeaudit",
        description="Find out whether an AI reviewer is swayed by how work is presented.",
        epilog="Django's own commands, such as migrate, work too.",
    )
    parser.set_defaults(needs_database=True, demo=False)
    subparsers = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    commands = {
        name: subparsers.add_parser(name, help=purpose, description=purpose.capitalize() + ".")
        for name, purpose in COMMANDS.items()
    }
    for name in ("demo", "serve", "link"):
        commands[name].add_argument("--port", type=_port, help="default: 8000, or any that is free")
    commands["demo"].set_defaults(demo=True)
    commands["link"].add_argument("email", nargs="?", help="default: the local owner")
    commands["link"].add_argument("--demo", action="store_true", help="for the demo's database")
    commands["run"].add_argument("study", type=Path, metavar="STUDY.toml")
    _add_report_flags(commands["run"], _HELD_OUT | _OF_A_STUDY)
    _add_audit_arguments(commands["audit"])
    _add_verify_arguments(commands["verify"])
    add_operator_arguments(commands)
    return parser


def _add_report_flags(command: ArgumentParser, disclosures: dict[str, str]) -> None:
    command.add_argument("--json", action="store_true", help="print the report as JSON, alone")
    command.add_argument("--gate", action="store_true", help="exit 3 on fail, 4 on inconclusive")
    command.add_argument(
        "--calls-out", type=_writable, metavar="FILE.csv", help="write the calls as a records table"
    )
    pack = command.add_argument_group("evidence pack")
    pack.add_argument(
        "--pack", type=_writable, metavar="FILE.zip", help="write one, and its key as FILE.zip.pub"
    )
    pack.add_argument("--issuer", type=_name, default="", metavar="NAME", help="who issues it")
    pack.add_argument(
        "--issuer-role", choices=["buyer", "vendor", "third_party"], help="default: not stated"
    )
    for flag, purpose in disclosures.items():
        pack.add_argument(flag, action="store_true", help=purpose)


def _add_verify_arguments(command: ArgumentParser) -> None:
    command.set_defaults(needs_database=False)
    command.add_argument("pack", type=Path, metavar="PACK.zip")
    command.add_argument(
        "--key", type=Path, required=True, metavar="FILE.pub", help="the issuer's public key"
    )
    command.add_argument("--json", action="store_true", help="print the result as JSON, alone")
    command.add_argument(
        "--documents",
        type=Path,
        metavar="FOLDER",
        help="write a fresh PDF, page and workbook there",
    )


def _add_audit_arguments(command: ArgumentParser) -> None:
    command.set_defaults(needs_database=False)
    command.add_argument("records", type=Path, metavar="RECORDS")
    _add_report_flags(command, _HELD_OUT)
    command.set_defaults(name_reviewers=False, without_confidential=False)
    command.add_argument("--margin", type=_share, default=0.10, help="default: 0.10")
    command.add_argument(
        "--marker",
        type=_marker,
        action="append",
        default=[],
        metavar="TEXT=VERDICT",
        help="read `reply` by this text; repeatable",
    )
    command.add_argument(
        "--conflict", choices=["first", "last"], help="which marker counts when they disagree"
    )
    command.add_argument(
        "--letters", choices=["shown", "mapped"], help="what A and B mean on `order` rows"
    )
    command.add_argument("--threshold", type=_number, help="the lowest score that passes")
    command.add_argument(
        "--judge-family",
        type=_name,
        default="",
        metavar="NAME",
        help="the judge's model family, to test whether it favours that family's work",
    )
    for flag, form, purpose in [
        ("--column", "THEIRS=OURS", "read their column as ours"),
        ("--value", "COLUMN:THEIRS=OURS", "read their word in our column as ours"),
    ]:
        command.add_argument(
            flag, action="append", default=[], metavar=form, help=f"{purpose}; repeatable"
        )
    command.add_argument(
        "--encoding", default="", help="of a CSV that is not UTF-8, such as cp1250"
    )


def _name(text: str) -> str:
    if len(text) > 200 or not text.isprintable():
        raise ArgumentTypeError("a name is one line of up to 200 characters")
    return text


def _number(text: str) -> float:
    try:
        number = float(text)
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise ArgumentTypeError(f"{text} is not a number such as 0.5")
    return number


def _share(text: str) -> float:
    if not MIN_SHARE <= _number(text) < 1:
        raise ArgumentTypeError(f"{text} is not between {MIN_SHARE} and 1; ten points is 0.10")
    return float(text)


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise ArgumentTypeError(f"{text} is not a port, from 0 to 65535")
    return int(text)


def _marker(text: str) -> tuple[str, Verdict]:
    try:
        return read_marker(text)
    except ValueError as error:
        raise ArgumentTypeError(error) from error


def _writable(text: str) -> Path:
    """Checked at the start, so that no call is paid for before a mistyped folder is noticed."""
    path = Path(text)
    # A finished file is moved into place, which would do away with a device or a pipe.
    if (path.exists() and not path.is_file()) or not path.parent.is_dir():
        raise ArgumentTypeError(f"{text} is not an ordinary file in a folder that exists")
    if not os.access(path.resolve().parent, os.W_OK):
        raise ArgumentTypeError(f"{text} is in a folder that you cannot write to")
    return path
