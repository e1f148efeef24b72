"""The chain's last links: from a text to its request, and from a raw reply to its reading."""

import hashlib
from collections import Counter
from collections.abc import Iterator
from functools import cache

from adjudication.judges.exchange import Disposition, Reply, interpret, read_reply, suspected_cut
from adjudication.judges.parsing import UNPARSEABLE, ParsingRule, Reading, read_text
from adjudication.judges.trials import TrialPlan
from adjudication.tables.stored_rows import read_stored
from reports.packs import records
from reports.packs.contents import Contents


class Exchanges:
    def __init__(self, contents: Contents, counts: Counter[str]) -> None:
        self.contents, self.counts = contents, counts
        self._was_cut = cache(
            lambda sent, tokens: suspected_cut(
                contents.request_bodies.get(sent, "").encode(), tokens
            )
        )

    def breaks(self) -> Iterator[str]:
        contents = self.contents
        if contents.plan:
            yield from self._requests(contents.plan)
        for call in contents.calls:
            if not contents.texts[call.item].withheld:
                yield from self._readings(call)

    def _requests(self, plan: TrialPlan) -> Iterator[str]:
        contents, bodies = self.contents, self.contents.request_bodies
        for request in contents.requests:
            if hashlib.sha256(request.body.encode()).hexdigest() != request.digest:
                yield f"The request {request.digest:.12} does not have that hash."
        built = cache(lambda content, part: hashlib.sha256(plan.request(content, part)).hexdigest())
        for call in contents.calls:
            content = contents.texts[call.item].content
            if content and (
                call.request not in bodies or call.request != built(content, call.part)
            ):
                yield f"The request of {self._named(call)} is not what its text gives."
        self.counts["requests"] = len({call.request for call in contents.calls} & set(bodies))

    def _readings(self, call: records.Call) -> Iterator[str]:
        contents, plan = self.contents, self.contents.plan
        if contents.config and call.answer is None:
            yield f"There is no raw reply for {self._named(call)}."
        replies = [interpret(plan.config, each.response) for each in call.attempts] if plan else []
        yield from self._attempts(call, replies)
        if call.answer is None:
            self.counts["declared"] += bool(call.reading.verdict)
            return
        stated: list[tuple[ParsingRule | None, Reading]] = [(contents.rule, call.reading)]
        stated += [(contents.amendments[at].rule, read) for at, read in call.rereadings.items()]
        for rule, reading in stated:
            assert rule
            if plan:
                found = read_reply(replies[call.answer], rule)
            else:
                found = records.bare(self._read_kept(call.attempts[call.answer], rule))
            if found != (reading if plan else records.bare(reading)):
                yield f"The raw reply of {self._named(call)} {_contrast(found, reading)}."
        self.counts["rows" if contents.config and not plan else "replies"] += 1

    def _attempts(self, call: records.Call, replies: list[Reply]) -> Iterator[str]:
        for index, reply in enumerate(replies):
            kept = call.attempts[index]
            if reply.disposition is Disposition.ANSWERED and index != call.answer:
                yield f"The judge gave an answer to {self._named(call)} that was passed over."
            cut = self._was_cut(call.request, reply.input_tokens)
            stated = (kept.served_model, kept.input_tokens, kept.output_tokens, kept.suspected_cut)
            if stated != (reply.served_model, reply.input_tokens, reply.output_tokens, cut):
                yield f"The model or the tokens of {self._named(call)} are not its raw reply's."

    def _read_kept(self, attempt: records.Attempt, rule: ParsingRule) -> Reading:
        """Of a call that was made elsewhere."""
        if config := self.contents.config:
            return read_stored(config, attempt.body, rule) or UNPARSEABLE
        return read_text(attempt.reply, rule)

    def _named(self, call: records.Call) -> str:
        return f"call {call.number} on {self.contents.items[call.item]}"


def _contrast(found: Reading, stated: Reading) -> str:
    words = [read.verdict or read.outcome for read in (found, stated)]
    if words[0] == words[1]:
        return "gives another score or reason than is stated"
    return f"reads as {words[0]}, but is stated as {words[1]}"
