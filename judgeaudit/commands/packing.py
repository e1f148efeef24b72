"""What `--pack` does for `audit` and `run`."""

from argparse import Namespace
from pathlib import Path

from adjudication.judges.parsing import ParsingRule
from judgeaudit.commands.files import key_beside, whole_file
from judgeaudit.home import kept_secret
from reports.packs.collecting.from_records import contents_of_table
from reports.packs.payload import write_records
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
    with whole_file(path) as pack, whole_file(key_beside(path)) as key:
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
    # Without a database there is no workspace, so the key is the home folder's own.
    secret_key = kept_secret("signing.key", new_secret_key)
    write_pack(
        arguments.pack, seal(write_records(contents), secret_key).zipped, public_key_of(secret_key)
    )
