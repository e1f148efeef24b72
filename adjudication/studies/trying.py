"""Puts one case to a judge, outside any run, to see that it is set up right."""

import asyncio
from dataclasses import dataclass

from adjudication.access import require
from adjudication.content import Content
from adjudication.errors import InputError
from adjudication.events import log
from adjudication.judges.client import JudgeClient
from adjudication.judges.exchange import (
    Endpoint,
    Reply,
    Response,
    endpoint,
    interpret,
    suspected_cut,
)
from adjudication.judges.parsing import Reading
from adjudication.limits import Limits
from adjudication.models import Ability, Case, JudgeVersion, Member, Study
from adjudication.protocol import Settings, Terms
from adjudication.runs.judges import client_for
from adjudication.studies.freezing import terms_of
from adjudication.vocabulary import DecisionKind, Split

LIMITS = Limits(concurrency=1, timeout=120)
HIDDEN_KEY = "[your key]"
MADE_UP_TERMS = Terms(
    decision=DecisionKind.PASS_FAIL,
    rubric="Approve only if the total equals the sum of the lines.",
    criteria=(),
    severity_guide={},
    settings=Settings(),
)
MADE_UP_CASE = Content(task="Check this invoice.", text="Paper: 40.00\nToner: 60.00\nTotal: 100.00")


@dataclass(frozen=True)
class Exchange:
    case: Case | None
    calls_in_a_trial: int
    endpoint: Endpoint  # with a stand-in for the key
    request: bytes
    response: Response
    reply: Reply
    reading: Reading

    @property
    def suspected_cut(self) -> bool:
        return suspected_cut(self.request, self.reply.input_tokens)


def try_judge(
    *, actor: Member, version: JudgeVersion, study: Study | None = None, case_key: str = ""
) -> Exchange:
    """Sends the first request that a run would send for this case, once."""
    require(actor, Ability.LEAD)
    config = version.config
    config.check_callable()
    case = _development_case(study, case_key) if study else None
    plan = (terms_of(study) if study else MADE_UP_TERMS).plan_for(config)
    request = plan.request(case.own_content if case else MADE_UP_CASE, plan.parts[0])
    log(
        actor,
        "tested a judge",
        version,
        **({"study": str(study), "case": case.key} if case else {}),
    )
    response = asyncio.run(_send(client_for(version, LIMITS), request))
    return Exchange(
        case=case,
        calls_in_a_trial=len(plan.parts),
        endpoint=endpoint(config, HIDDEN_KEY if version.has_key else ""),
        request=request,
        response=response,
        reply=interpret(config, response),
        reading=plan.read(response),
    )


def _development_case(study: Study, key: str) -> Case:
    """A held-out case must not be tuned on, so it is never offered here."""
    cases = study.cases.filter(current=True, split=Split.DEVELOPMENT).order_by("pk")
    case = (cases.filter(key=key) if key else cases).first()
    if case is None:
        raise InputError(f"{study} has no development case{f' “{key}”' if key else ''}.")
    return case


async def _send(client: JudgeClient, request: bytes) -> Response:
    async with client:
        return await client.send(request)
