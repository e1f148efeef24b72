from adjudication.models import Member, Run
from reports.models import Pack
from reports.packs.issuing import issue_pack
from reports.packs.records import Choices, IssuerRole

_CHOICES = Choices(issuer="Sample buyer (simulated)", role=IssuerRole.BUYER)


def sample_packs(owner: Member, runs: list[Run]) -> list[Pack]:
    """A pack on each of the sample's vendors, unless it has one."""
    return [
        run.packs.order_by("pk").first() or issue_pack(actor=owner, run=run, choices=_CHOICES)
        for run in runs
    ]
