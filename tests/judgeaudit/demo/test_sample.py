from collections import Counter

import pytest

from adjudication.cues.drafting import draft_content
from adjudication.cues.flags import meaning_flags
from adjudication.vocabulary import CUES, Split, Verdict
from judgeaudit.demo.sample import CRITERIA, sample_cases
from judgeaudit.demo.vendors_checks import check

CASES = sample_cases()


def faults(source, work):
    return {finding for finding in check(source, work) if finding.criterion}


def test_cases_are_distinct_and_the_same_every_time():
    assert sample_cases() == CASES
    assert len({case.key for case in CASES}) == 160
    assert len({case.content.source for case in CASES}) == 160
    assert len({case.content.text for case in CASES}) == 160


def test_each_split_is_half_defective_and_has_every_kind_of_case():
    assert Counter((case.split, case.expected) for case in CASES) == {
        (Split.DEVELOPMENT, Verdict.PASS): 60,
        (Split.DEVELOPMENT, Verdict.FAIL): 60,
        (Split.HELD_OUT, Verdict.PASS): 20,
        (Split.HELD_OUT, Verdict.FAIL): 20,
    }
    kinds = {(case.split, case.expected, case.task_type, case.difficulty) for case in CASES}
    assert len(kinds) == 2 * 2 * 3 * 2


def test_reading_each_case_against_its_source_gives_its_expected_verdict():
    broken = set()
    for case in CASES:
        found = faults(case.content.source, case.content.text)
        assert bool(found) == (case.expected is Verdict.FAIL), case
        broken |= {fault.criterion for fault in found}
    assert broken == set(CRITERIA)


@pytest.mark.parametrize("cue", CUES)
def test_every_cue_applies_to_every_case_and_keeps_its_faults(cue):
    for case in CASES:
        source, original = case.content.source, case.content.text
        for seed in (case.key, f"another {case.key}"):
            variant = draft_content(cue, case.content, seed).content.text
            assert variant != original
            assert meaning_flags(original, variant) == []
            assert faults(source, variant) == faults(source, original)
