"""What `--pack` does for `run`, which signs with the workspace's key."""

from argparse import Namespace

from adjudication.models import Member, Run
from judgeaudit.commands.packing import choices_from, write_pack
from reports.packs.issuing import issue_pack
from reports.packs.stored import zip_of


def pack_run(actor: Member, run: Run, arguments: Namespace) -> None:
    pack = issue_pack(actor=actor, run=run, choices=choices_from(arguments))
    write_pack(arguments.pack, zip_of(pack), pack.public_key)
