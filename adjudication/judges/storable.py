"""Makes a judge's text fit for a database column. The raw reply keeps the exact bytes."""

import re

# PostgreSQL refuses NUL, and UTF-8 has no form for half of a surrogate pair.
UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


def storable(text: str) -> str:
    return UNSTORABLE.sub("\N{REPLACEMENT CHARACTER}", text)
