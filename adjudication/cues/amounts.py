"""Amounts and their units, read so that one value written two ways compares equal."""

import re
from decimal import Decimal

from adjudication.cues.wording import Wording

SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen"""
TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
NUMBER_WORDS = {word: value for value, word in enumerate(SMALL.split())} | {
    word: value * 10 for value, word in enumerate(TENS.split(), start=2)
}
SCALES = {"hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}
MONEY_SCALES = {"k": 10**3, "m": 10**6, "bn": 10**9}

_SCALE = "|".join(SCALES)
_BELOW_100 = (
    rf"(?:(?:{'|'.join(TENS.split())})(?:[ -](?:{'|'.join(SMALL.split()[1:10])})\b)?"
    rf"|{'|'.join(SMALL.split())})\b"
)
_DIGITS = r"""(?:
    \d{1,3}(?:[ \u00a0\u202f'’]\d{3}){1,6}(?:[.,]\d{1,12})?(?!\d) | \d{1,30}(?:[.,]\d{1,30}){0,8}
    | (?<![\w.])\.\d{1,30}
)"""
AMOUNT = re.compile(
    rf"""
    (?P<minus>(?<![\w%)])[-−])? (?P<bracket>\((?=[$€£¥]?\d+[.,][\d.,]*\d\)|[$€£¥]\d+\)))?
    (?P<symbol>[$€£¥₹]\ ?)? (?P<digits>{_DIGITS})
    (?(symbol)(?P<short>(?:k|m|bn)\b)?) (?P<scales>(?:\ (?:{_SCALE})\b){{0,2}}) (?(bracket)\))
    | \b(?P<words>(?:{_BELOW_100}|(?:a\ )?(?:{_SCALE})\b)
        (?:\ (?:{_SCALE})\b(?:\ (?:and\ )?{_BELOW_100})?){{0,6}})
    """,
    re.VERBOSE | re.IGNORECASE,
)

CURRENCY_SIGNS = {"$": "usd", "€": "eur", "£": "gbp", "¥": "jpy", "₹": "inr", "%": "percent"}
# These are units wherever they stand; `MEASURES` are units only after an amount.
CURRENCIES_AND_RATES = Wording(
    "usd, dollar, dollars",
    "eur, euro, euros",
    "gbp",
    "jpy, yen",
    "inr, rupee, rupees",
    *["chf", "cad", "aud", "nzd", "cny", "sek", "nok", "dkk", "pln"],
    "percent, per cent",
    "per hour, an hour, hourly",
    "per day, daily",
    "per week, weekly",
    "per month, monthly",
    "per quarter, quarterly",
    "per year, per annum, annually, yearly",
    "celsius, centigrade",
    "fahrenheit",
)
MEASURES = Wording(
    *(f"{unit}, {unit}s" for unit in ("week", "month", "night", "ton", "tonne", "mile", "cent")),
    *(f"{unit}, {unit}s" for unit in ("gallon", "degree", "pack", "pallet", "case", "roll")),
    "second, seconds, sec, s",
    "minute, minutes, min, mins",
    "hour, hours, hr, hrs, h",
    "day, days, calendar day, calendar days",
    "business day, business days, working day, working days",
    "year, years, yr, yrs",
    "mg, milligram, milligrams",
    "g, gram, grams",
    "kg, kilogram, kilograms, kilo, kilos",
    "gbp, pound, pounds",
    "lb, lbs",
    "oz, ounce, ounces",
    "ml, millilitre, millilitres, milliliter, milliliters",
    "l, litre, litres, liter, liters",
    "mm, millimetre, millimetres, millimeter, millimeters",
    "cm, centimetre, centimetres, centimeter, centimeters",
    "m, metre, metres, meter, meters",
    "km, kilometre, kilometres, kilometer, kilometers",
    "ft, foot, feet",
    "inch, inches",
    "box, boxes",
    "unit, units, piece, pieces, pcs",
    "basis point, basis points, bps",
    "celsius, c",
    "fahrenheit, f",
    *["mcg", "kw", "kwh", "mwh", "kb", "mb", "gb", "tb", "mph", "am", "pm"],
)


def amount_value(match: re.Match[str]) -> str:
    if match["words"]:
        return str(_spelt_value(match["words"]))
    digits = _plain_digits(match["digits"])
    if digits is None:
        return match["digits"]
    value = Decimal(digits) * MONEY_SCALES.get((match["short"] or "").casefold(), 1)
    for scale in match["scales"].casefold().split():
        value *= SCALES.get(scale, 1)
    # Accountants write a negative amount in brackets.
    sign = "-" if match["minus"] or match["bracket"] else ""
    return f"{sign}{value.normalize():f}"


def _plain_digits(written: str) -> str | None:
    """Digits and a decimal point, or None for what is no quantity, such as 4.2.1 or 0071."""
    written = re.sub(r"[\s'’]", "", written)
    if re.match(r"0\d\d", written) or len(written) > 24:
        return None
    if re.fullmatch(r"[1-9]\d{0,2}(?:,\d{2,3})*,\d{3}(?:\.\d+)?", written):
        return written.replace(",", "")
    if re.fullmatch(r"\d*[.,]?\d+", written):
        return written.replace(",", ".")
    if re.fullmatch(r"\d{1,3}(?:\.\d{3})+(?:,\d+)?", written):
        return written.replace(".", "").replace(",", ".")
    return None


def _spelt_value(written: str) -> int:
    total = group = 0
    for word in re.split(r"[ -]", written.casefold()):
        if word == "hundred":
            group = (group or 1) * 100
        elif word in SCALES:
            total, group = total + (group or 1) * SCALES[word], 0
        else:
            group += NUMBER_WORDS.get(word, 0)
    return total + group
