"""Which held-out cases can still confirm a repair, and why the others cannot."""

from collections.abc import Iterator, Sequence
from datetime import datetime

from django.db.models import Max, Q, QuerySet
from django.utils import timezone

from adjudication.judges.repairs import Example
from adjudication.models import Case, Event, Exposure, Item, Member, Origin, Reach, Repair, Study
from adjudication.vocabulary import ORIGINAL, Split, Word


class Spent(Word):
    DEVELOPMENT = "development"
    EXAMPLE = "example"
    WRITTEN = "written"
    SEEN = "seen"
    SHARED = "shared"
    GROUP = "group"

    @property
    def label(self) -> str:
        return {
            "development": "had been used for development",
            "example": "served as the judge's examples",
            "written": "had been written by someone who tuned the judge",
            "seen": "had been seen, or their results had, by someone who tuned the judge",
            "shared": "had left the workspace before this version was made",
            "group": "shared a group with a case that is left out",
        }[self]


def held_out_cases(study: Study) -> QuerySet[Case]:
    return study.cases.filter(current=True, split=Split.HELD_OUT)


def spent_cases(repair: Repair) -> dict[str, Spent]:
    """The keys of held-out cases that its new version may have been tuned on.

    Neither the version nor its aims can change, so nothing that came later counts against it.
    """
    version, study = repair.after.judge_version, repair.after.protocol.study
    versions = version.judge.versions.filter(number__lte=version.number)
    tuners = {repair.author_id, *versions.values_list("author", flat=True)}
    return _spent(study, tuners, repair.created_at, version.config.examples)


def unspent_now(study: Study, tuner: Member) -> int:
    """How many could confirm a repair that this person made now, to a judge of their own."""
    return held_out_cases(study).count() - len(_spent(study, {tuner.pk}, timezone.now(), ()))


def _spent(
    study: Study, tuners: set[int], made: datetime, examples: Sequence[Example]
) -> dict[str, Spent]:
    cases = list(held_out_cases(study).values_list("key", "content_digest", "group"))
    digests = dict(study.cases.values_list("pk", "content_digest"))
    keys = dict(study.cases.values_list("pk", "key"))
    spent: dict[str, Spent] = {}
    for why, ids, texts in _tuned_on(study, tuners, made, examples):
        its_keys = {keys[pk] for pk in ids}
        texts |= {digests[pk] for pk in ids}
        spent = {key: why for key, text, _ in cases if key in its_keys or text in texts} | spent
    groups = {group for key, _, group in cases if group and key in spent}
    return {key: Spent.GROUP for key, _, group in cases if group in groups} | spent


def _tuned_on(
    study: Study, tuners: set[int], made: datetime, examples: Sequence[Example]
) -> Iterator[tuple[Spent, set[int], set[str]]]:
    """For each reason, the ids of cases in this study, and the hashes of texts in any."""
    cases = study.cases.all()
    frozen = Item.objects.filter(
        protocol__study__workspace=study.workspace_id,
        protocol__frozen_at__lte=made,
        cue=ORIGINAL,
        split=Split.DEVELOPMENT,
    )
    moved = set(_moved(study))
    earlier = {pk for pk, key in cases.values_list("pk", "key") if key in moved}
    earlier |= _ids(cases.filter(split=Split.DEVELOPMENT, created_at__lte=made))
    earlier |= set(frozen.filter(protocol__study=study).values_list("case", flat=True))
    yield Spent.DEVELOPMENT, earlier, set(frozen.values_list("content_digest", flat=True))

    shown = {text for each in examples for text in (each.text, each.first, each.second)}
    works = shown - {""}
    is_example = Q(text__in=works) | Q(first__in=works) | Q(second__in=works)
    of_variants = set(study.variants.filter(is_example).values_list("case", flat=True))
    yield Spent.EXAMPLE, _ids(cases.filter(is_example)) | of_variants, set()

    typed = cases.filter(origin=Origin.FORM, author__in=tuners, created_at__lte=made)
    yield Spent.WRITTEN, _ids(typed), set()

    exposures = study.exposures.filter(created_at__lte=made)
    yield (
        Spent.SEEN,
        _exposed(study, exposures.filter(reach=Reach.MEMBER, member__in=tuners)),
        set(),
    )
    yield Spent.SHARED, _exposed(study, exposures.filter(reach=Reach.ANYONE)), set()


def _moved(study: Study) -> Iterator[str]:
    """A case's split is edited in place, so only the log knows that it once was the other."""
    saves = Event.objects.filter(
        workspace=study.workspace_id,
        action="saved cases",
        details__study_id=study.pk,
    )
    for details in saves.values_list("details", flat=True):
        yield from (key for key, fields in details["edited"].items() if "split" in fields)


def _exposed(study: Study, exposures: QuerySet[Exposure]) -> set[int]:
    newest = exposures.filter(run=None).aggregate(newest=Max("newest_case", default=0))["newest"]
    in_runs = Item.objects.filter(protocol__in=exposures.values("run__protocol"), cue=ORIGINAL)
    return _ids(study.cases.filter(pk__lte=newest)) | set(in_runs.values_list("case", flat=True))


def _ids(cases: QuerySet[Case]) -> set[int]:
    return set(cases.values_list("pk", flat=True))
