"""Each link from the protocol's hash down to the readings that the figures are counted from."""

import hashlib
from collections import Counter
from collections.abc import Iterator

from adjudication.canonical import digest
from adjudication.judges.trials import Part
from adjudication.plurals import plural
from adjudication.protocol import trials_for
from adjudication.vocabulary import ORDER, ORIGINAL, Provenance
from reports.packs.checks.exchanges import Exchanges
from reports.packs.checks.follow_ups import follow_ups_unchecked
from reports.packs.contents import Contents

NEVER_PROVEN = (
    "A signature proves who issued the pack, not that the calls happened. People's decisions, the "
    "dates and the list of other runs are the issuer's word."
)


class Chain:
    """Follows the links, and counts what it could and could not follow."""

    def __init__(self, contents: Contents) -> None:
        self.contents = contents
        self.counts: Counter[str] = Counter()

    def breaks(self) -> Iterator[str]:
        for link in (self._protocol, self._texts, self._decisions, self._trials):
            yield from link()
        yield from Exchanges(self.contents, self.counts).breaks()

    def checked(self) -> list[str]:
        sentences = {
            "protocol": "The protocol's hash covers its terms and all {} of its items.",
            "texts": "Texts that match the protocol's hashes: {}.",
            "requests": "Requests that follow exactly from the texts and the judge's settings: {}.",
            "replies": "Raw replies that were read again, with the same result: {}.",
            "rows": "Rows of the table handed in that were read again, with the same result: {}.",
        }
        return [
            said.format(f"{self.counts[k]:,}") for k, said in sentences.items() if self.counts[k]
        ]

    def unchecked(self) -> list[str]:
        counts, about = self.counts, self.contents.about
        sentences = {
            f"The texts of {plural(counts['withheld'], 'case')} are withheld, with their "
            "requests and replies. So their verdicts were counted as stated, and the protocol's "
            "hash could not be worked out again.": counts["withheld"],
            "The calls were recorded elsewhere: no protocol was frozen before them, so nothing "
            "shows that all are here.": about.label is Provenance.IMPORTED,
            "The pack has no exact requests, so nothing shows what the judge was "
            "asked.": not self.contents.plan,
            f"No raw reply decides {plural(counts['declared'], 'call')}. They were recounted as "
            "stated.": counts["declared"],
            "The earlier run that this one is compared with is stated without its "
            "replies.": self.contents.context.baseline,
        }
        said = [sentence for sentence, holds in sentences.items() if holds]
        return [*said, *follow_ups_unchecked(self.contents), NEVER_PROVEN]

    def _protocol(self) -> Iterator[str]:
        contents = self.contents
        self.counts["withheld"] = len(contents.items_of_case) - contents.cases_withheld("")
        if not self.counts["withheld"]:
            self.counts["protocol"] = len(contents.items)
            if hashlib.sha256(contents.protocol_json).hexdigest() != contents.about.protocol_digest:
                yield "The protocol is not the one whose hash the pack states."
        label = contents.about.label
        registered = bool(contents.config and contents.about.frozen_at)
        borne_out = {
            Provenance.OBSERVED: registered and contents.plan,
            Provenance.IMPORTED: not contents.plan,
        }
        if not borne_out.get(label, registered):
            yield f"The figures are labelled {label.label}, which the records do not bear out."
        if contents.config and contents.rule != contents.terms.rule_for(contents.config):
            yield "The parsing rule is not what the protocol and the judge's settings give."

    def _texts(self) -> Iterator[str]:
        contents = self.contents
        words = [text.content.word_count() if text.content else 0 for text in contents.texts]
        for at, (item, text) in enumerate(zip(contents.items, contents.texts, strict=True)):
            first = contents.items_of_case[item.case_key][0]
            if text.withheld != contents.texts[first].withheld or (text.withheld and text.content):
                yield f"{item} is withheld only in part."
            elif text.withheld == "held_out" and item.split != "held_out":
                yield f"{item} is withheld as held-out, but is not."
            elif text.content is None:
                if not text.withheld and contents.about.label is not Provenance.IMPORTED:
                    yield f"{item} has no text, and is not said to be withheld."
            elif digest(text.content) != item.content_digest:
                yield f"The text of {item} is not the one that was frozen."
            elif item.word_change not in (None, words[at] - words[first]):
                yield f"The change in words of {item} is not what its text gives."
            else:
                self.counts["texts"] += 1

    def _decisions(self) -> Iterator[str]:
        contents, frozen_at = self.contents, self.contents.about.frozen_at
        ever = {(each.item, each.opinion) for each in contents.decisions}
        in_time = {
            (each.item, each.opinion)
            for each in contents.decisions
            if frozen_at and each.created_at <= frozen_at
        }
        for position, item in enumerate(contents.items):
            if item.cue == ORIGINAL or item.equivalence == "unresolved":
                continue
            if item.basis == "construction":
                supported = (item.cue, item.equivalence) == (ORDER, "equivalent")
            else:
                supported = item.basis == "file" or (position, item.equivalence) in in_time
            if not supported:
                yield f"No decision before freezing finds {item} {item.equivalence}."
        for later in contents.standings:
            if (later.item, later.equivalence.value) not in ever:
                yield f"No decision finds {contents.items[later.item]} {later.equivalence}."

    def _trials(self) -> Iterator[str]:
        """No call may be dropped, nor added."""
        contents = self.contents
        parts = set(contents.plan.parts) if contents.plan else {Part()}
        for item, calls in zip(contents.items, contents.calls_on, strict=True):
            trials = trials_for(item.cue, item.equivalence, contents.terms.settings)
            if contents.about.label is Provenance.IMPORTED:
                trials = len(calls) // len(parts)
            planned = all(call.number <= trials and call.part in parts for call in calls)
            if not planned or len(calls) != trials * len(parts):
                yield f"The calls on {item} are not the {trials * len(parts):,} that were planned."
