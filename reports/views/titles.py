from reports.stats.selections import Selector

_TITLES = {
    "cases": "Cases",
    "calls": "Originals and variants with calls",
    "planned": "Planned pairs",
    "uncounted": "Pairs that were left out, or lack a verdict",
    "counted": "Counted pairs",
    "measured": "Pairs behind the measures",
    "defective": "Pairs of defective cases",
    "readable": "Pairs with a verdict on both sides",
    "changed": "Pairs whose verdict changed",
    "repeated": "Originals that were asked again",
    "repeat_changed": "Originals whose verdict changed on a plain repeat",
    "correct_correct": "Right on the original and on the variant",
    "correct_wrong": "Right on the original, wrong on the variant",
    "wrong_correct": "Wrong on the original, right on the variant",
    "wrong_wrong": "Wrong on the original and on the variant",
    "transitions": "Changed verdicts",
}
_TESTED = {
    "false_approvals": "Defective cases",
    "false_rejections": "Valid cases",
    "wrong_choices": "Pairs with an expected verdict",
}


def selection_title(selector: Selector) -> str:
    title, part = _TITLES.get(selector.show), selector.part
    if selector.show in _TESTED and part:
        title, part = _TESTED[selector.show], "without a verdict" if part == "missing" else ""
    cue = "plain repeats" if selector.cue == "original" else selector.cue
    qualifiers = [cue, selector.group, part.replace("_", " "), selector.provisional * "provisional"]
    title = title or selector.show.replace("_", " ").capitalize()
    return ": ".join(filter(None, [title, ", ".join(filter(None, qualifiers))]))
