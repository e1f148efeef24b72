"""Reads a column of scores, written with a decimal point or a decimal comma."""

import math
import re

import numpy as np
from numpy.typing import NDArray

from adjudication.tables.columns import Column, distinct, filled, recode, where
from adjudication.tables.problems import Problems, quoted

NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?", re.ASCII | re.IGNORECASE)
MAYBE_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
LONGEST_NUMBER = 100


def read_scores(written: Column, problems: Problems) -> NDArray[np.float64]:
    """NaN stands for a blank."""
    texts = recode(written, lambda text: text.strip().replace("−", "-"))
    scores: NDArray[np.float64] = np.array(list(map(to_number, distinct(texts))))[texts.codes]
    problems.add_where(
        filled(texts) & ~np.isfinite(scores),
        lambda at: f"'score' is {quoted(texts[at])}. Write a plain number, such as 7 or 0.85.",
    )
    doubtful = doubtful_marks(distinct(texts))
    problems.add_where(
        where(texts, lambda text: text[-4:-3] in doubtful and MAYBE_THOUSANDS.fullmatch(text)),
        lambda at: (
            f"'score' is {quoted(texts[at])}, which may be a decimal or thousands. "
            "Write every score with a decimal point, and without a thousands separator."
        ),
    )
    return scores


def to_number(text: str) -> float:
    if len(text) > LONGEST_NUMBER or not NUMBER.fullmatch(text):
        return math.nan
    return float(text.replace(",", "."))


def doubtful_marks(texts: list[str]) -> set[str]:
    """1,234 is a decimal only beside the likes of 0,85, and there 1.234 may not be one."""
    plain = [text for text in texts if not MAYBE_THOUSANDS.fullmatch(text)]
    if not any("," in text for text in plain):
        return {","}
    return {",", "."} if any("." in text for text in plain) else {"."}
