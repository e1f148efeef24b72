"""What `--pack` does for `audit` and `run`."""

from argparse import Namespace
from pathlib import Path

from filelock import FileLock

from adjudication.judges.parsing import ParsingRule
from judgeaudit.commands.files import whole_file
from judgeaudit.home import home_folder, private_file
from reports.packs.from_records import contents_of_table
from reports.packs.records import Choices, IssuerRole
from reports.packs.sealing import seal
from reports.packs.signing import new_secret_key, public_key_file, public_key_of
from reports.stats.results import Report
from reports.stats.table import CallTable


def choices_from(arguments: Namespace) -> Choices:
    return Choices(
        issuer=arguments.issuer,
        role=IssuerRole(arguments.issuer_role or IssuerRole.NOT_STATED),
        names=arguments.name_reviewers,
        held_out=arguments.with_held_out,
        confidential=not arguments.without_confidential,
    )


def write_pack(path: Path, zipped: bytes, public_key: str) -> None:
    with whole_file(path) as pack, whole_file(path.with_name(f"{path.name}.pub")) as key:
        pack.write(zipped)
        key.write(public_key_file(public_key))


def pack_records(table: CallTable, report: Report, arguments: Namespace) -> None:
    rule = ParsingRule(
        decision=table.decision,
        markers=dict(arguments.marker),
        conflict=arguments.conflict,
        threshold=arguments.threshold,
    )
    name, choices = arguments.records.name, choices_from(arguments)
    contents = contents_of_table(table, rule, report, name=name, choices=choices)
    secret_key = _own_key()
    write_pack(arguments.pack, seal(contents, secret_key).zipped, public_key_of(secret_key))


def _own_key() -> str:
    """Without a database there is no workspace, so the key is the home folder's own."""
    key_file = private_file("signing.key")
    with FileLock(home_folder() / "keys.lock"):
        if not key_file.stat().st_size:
            key_file.write_text(new_secret_key())
        return key_file.read_text().strip()
