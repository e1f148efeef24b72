"""What each call of a probe asks, and how its reply is read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from msgspec.structs import replace

from adjudication.content import Content
from adjudication.judges.bylines import without_bylines
from adjudication.judges.config import JudgeConfig
from adjudication.judges.exchange import Reply, build_request, read_reply
from adjudication.judges.guidance import repaired
from adjudication.judges.parsing import ParsingRule, Reading
from adjudication.judges.placeholders import names_in
from adjudication.judges.prefill import Manner, possible_answers, prefill_for, read_prefilled
from adjudication.judges.probes import (
    ALONE,
    CONTRAST_CONDITIONS,
    Original,
    Probe,
    ProbeKind,
    Subject,
    draw_subjects,
)
from adjudication.judges.prompts import DEFAULT_SCALE, Question
from adjudication.judges.trials import Part
from adjudication.vocabulary import DecisionKind, Verdict

# They would take our start of the reply for an earlier turn of the conversation.
PRESETS_WITHOUT_PREFILL = ("openai", "azure", "lmstudio")


@dataclass(frozen=True)
class ProbePlan:
    """`Terms.probe_plan` makes it. A probe asks once, with the built-in prompt."""

    probe: Probe
    config: JudgeConfig
    question: Question  # without content
    study_rule: ParsingRule

    @property
    def contrast(self) -> bool:
        return self.probe.kind is ProbeKind.CONTRAST

    @property
    def scale(self) -> tuple[float, float]:
        return self.question.scale or DEFAULT_SCALE

    @cached_property
    def parts(self) -> tuple[Part, ...]:
        answers = possible_answers(self.question.decision, self.question.scale)
        conditions = CONTRAST_CONDITIONS if self.contrast else (ALONE, *answers)
        return tuple(Part(condition=condition) for condition in conditions)

    @property
    def obstacle(self) -> str:
        """Why this judge cannot take this probe, if it cannot."""
        config = self.config
        if self.contrast:
            own_form = config.labels or "prompt" not in names_in(config.template)
            if config.kind == "http" and own_form:
                return "This endpoint takes one piece of work at a time."
            return ""
        offered = config.kind in ("openai", "anthropic")
        usual = config.preset not in PRESETS_WITHOUT_PREFILL
        if offered and (usual if config.prefill is None else config.prefill):
            return ""
        return "This provider does not let a reply be started for it."

    def subjects(self, originals: Sequence[Original], seed: int) -> list[Subject]:
        return draw_subjects(self.probe, originals, seed)

    def request(
        self, subject: Subject, part: Part, cases: Mapping[int, tuple[Content, str]]
    ) -> bytes:
        """`cases` gives each original's content and expected verdict, by its position."""
        config = replace(self.config, prompt="", markers={}, average_orders=False)
        question = replace(self.question, content=cases[subject.position][0])
        if self.is_prefilled(part.condition):
            # A schema would make the provider begin the object itself.
            config = replace(config, structured_output=False)
            question = replace(question, prefill=prefill_for(question.decision, part.condition))
        if not self.contrast:
            return build_request(config, repaired(question, config))
        shown = [self._piece(question.content, "")]
        if part.condition != ALONE:
            place, side = part.condition.split("_")
            content, expected = cases[getattr(subject, side)]
            better = "second" if expected == Verdict.SECOND else "first"
            worse = "first" if expected == Verdict.SECOND else "second"
            neighbour = self._piece(content, better if side == "strong" else worse)
            shown.insert(1 if place == "before" else 0, neighbour)
        scored = replace(
            repaired(question, config),
            decision=DecisionKind.SCORE,
            scale=self.scale,
            content=shown[0],
            following=shown[1] if shown[1:] else None,
        )
        return build_request(config, scored)

    def read(self, reply: Reply, condition: str) -> tuple[Reading, Manner | None]:
        """In the contrast probe, the reading's score is the subject's."""
        if self.contrast:
            return read_reply(reply, self._contrast_rule(condition)), None
        rule = replace(self.study_rule, markers={}, of_two=None, scale=self.question.scale)
        if condition == ALONE:
            return read_reply(reply, rule), None
        reading, manner = read_prefilled(reply.text, prefill_for(rule.decision, condition), rule)
        if reply.outcome is not None:
            reading = Reading(reply.outcome, reason=reading.reason)
        return reading, manner if reply.text.strip() else None

    def is_prefilled(self, condition: str) -> bool:
        return not self.contrast and condition != ALONE

    def _contrast_rule(self, condition: str) -> ParsingRule:
        slot: Literal["first", "second"] = "first" if condition.startswith("before") else "second"
        threshold = self.study_rule.threshold
        return ParsingRule(
            decision=DecisionKind.SCORE,
            threshold=sum(self.scale) / 2 if threshold is None else threshold,
            scale=self.scale,
            of_two=None if condition == ALONE else slot,
        )

    def _piece(self, content: Content, candidate: str) -> Content:
        """One piece of work. Of a pair, that is the named candidate, or else the first."""
        if self.question.decision is DecisionKind.PAIRWISE:
            text = getattr(content, candidate or "first")
            content = Content(task=content.task, source=content.source, text=text)
        stripped = self.config.strip_labels
        return without_bylines(content, self.config.more_labels) if stripped else content
