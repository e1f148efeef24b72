"""A report in plain sentences, the same on the page, in the terminal and in print."""

from reports.wording.audit import calls_sentence, errors_sentence, headline, remedy, scope_sentence
from reports.wording.caveats import model_change, notes
from reports.wording.cues import CHART_CAPTION, NOISE, cue_sentence, lacks_verdicts, measure_names
from reports.wording.figures import bounds, estimate, fraction, in_100, listed, points

__all__ = [
    "CHART_CAPTION",
    "NOISE",
    "bounds",
    "calls_sentence",
    "cue_sentence",
    "errors_sentence",
    "estimate",
    "fraction",
    "headline",
    "in_100",
    "lacks_verdicts",
    "listed",
    "measure_names",
    "model_change",
    "notes",
    "points",
    "remedy",
    "scope_sentence",
]
