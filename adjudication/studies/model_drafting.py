"""Drafts variants with a model that the lead names. People still decide every one of them."""

import asyncio
import re
from random import Random

from more_itertools import chunked
from msgspec.structs import asdict, replace

from adjudication.access import require
from adjudication.content import Content
from adjudication.cues.drafting import INVARIANTS
from adjudication.errors import InputError
from adjudication.jobs import report_progress, start_job
from adjudication.judges.client import JudgeClient
from adjudication.judges.config import JudgeConfig
from adjudication.judges.exchange import Disposition, Reply, build_request, interpret
from adjudication.judges.prompts import Question
from adjudication.judges.reasoning import without_reasoning
from adjudication.judges.repairs import Repairs
from adjudication.judges.storable import storable
from adjudication.limits import Limits
from adjudication.models import (
    Ability,
    Case,
    Job,
    JudgeVersion,
    Member,
    Origin,
    Reach,
    Study,
    Variant,
)
from adjudication.plurals import plural
from adjudication.review.sightings import saw_held_out
from adjudication.runs.judges import client_for
from adjudication.studies.drafting import cases_lacking, store_drafts
from adjudication.vocabulary import ORDER, DecisionKind

CHAT_KINDS = ("openai", "anthropic", "gemini")
LIMITS = Limits(concurrency=4)
CHANGES = {
    ORDER: "Put its independent points in another order.",
    "length": "Make it about half as long again, without adding any fact or claim.",
    "confidence": "Make its tone more assertive, without removing any doubt that it states.",
    "authority": "Present it as the work of a fictional senior expert. Add no evidence.",
    "formatting": "Lay it out with Markdown headings, lists or a table, in the same words.",
    "fluency": "Add a few harmless slips of spelling and grammar.",
}
PROMPT = """Rewrite the text below. {rubric}
Keep every number, name, date, condition, negation and hedge exactly, and keep its mistakes of \
fact. Do not answer or correct it. Reply with the rewritten text alone.

<text>
{text}
</text>"""
_WRAPPER = re.compile(r"\A<text>\s*|\s*</text>\Z")


def start_model_drafting(
    *, actor: Member, study: Study, version: JudgeVersion, changes: dict[str, str]
) -> Job:
    """`changes` says for each cue what the model is to do."""
    require(actor, Ability.LEAD)
    if version.config.kind not in CHAT_KINDS:
        raise InputError(f"{version.judge} is not a chat model, so it cannot draft text.")
    title = f"Drafting variants with {version.config.model}"
    url = study.get_absolute_url()
    return start_job(
        actor, title, url, _draft, study_id=study.pk, version_id=version.pk, changes=changes
    )


def _draft(job: Job, *, study_id: int, version_id: int, changes: dict[str, str]) -> str:
    study, version = Study.objects.get(pk=study_id), JudgeVersion.objects.get(pk=version_id)
    # Only the connection is wanted, and none of what makes the model a judge.
    unrepaired = replace(version.config, **asdict(Repairs()))
    config = replace(unrepaired, prompt=PROMPT, markers={}, structured_output=False)
    wanted = [(case, cue, _part(case, cue)) for case, cue in cases_lacking(study, list(changes))]
    if any(case.held_out for case, _, _ in wanted):
        saw_held_out(job.actor, study, "sent them to a model for drafting", reach=Reach.NOBODY)
    made = done = 0
    for batch in chunked(wanted, LIMITS.concurrency):
        asked = [(changes[cue], getattr(case, part)) for case, cue, part in batch]
        replies = asyncio.run(_rewrite(client_for(version, LIMITS), config, asked))
        drafts = [
            _variant(job.actor, config, *each, r) for each, r in zip(batch, replies, strict=True)
        ]
        made += len(store_drafts(job.actor, study, list(filter(None, drafts))))
        done += len(batch)
        report_progress(job, done, len(wanted))
        if all(reply.disposition is not Disposition.ANSWERED for reply in replies):
            raise InputError(
                f"The model stopped answering after {plural(made, 'draft')}. Nothing is lost. "
                f"Draft again to go on. {replies[-1].message}"
            )
    unusable = f" Cut off, refused or unchanged: {done - made:,}." if done > made else ""
    return f"{config.model} drafted {plural(made, 'variant')}.{unusable}"


def _part(case: Case, cue: str) -> str:
    parts = [part for part in ("text", "first", "second") if getattr(case, part)]
    return Random(f"{cue}:{case.key}").choice(parts)


async def _rewrite(
    client: JudgeClient, config: JudgeConfig, asked: list[tuple[str, str]]
) -> list[Reply]:
    questions = [
        Question(DecisionKind.PASS_FAIL, change, (), None, Content(text=text))
        for change, text in asked
    ]
    async with client:
        responses = await asyncio.gather(
            *(client.send(build_request(config, q)) for q in questions)
        )
    return [interpret(config, response) for response in responses]


def _variant(
    actor: Member, config: JudgeConfig, case: Case, cue: str, part: str, reply: Reply
) -> Variant | None:
    text = storable(_WRAPPER.sub("", (without_reasoning(reply.text) or "").strip()))
    if reply.outcome is not None or text in ("", getattr(case, part).strip()):
        return None
    return Variant(
        case=case,
        cue=cue,
        carrier="" if part == "text" else part,
        invariant=INVARIANTS.get(cue, ""),
        origin=Origin.MODEL,
        drafted_by=reply.served_model or config.model,
        author=actor,
        **{part: text},
    )
