"""The places in an endpoint's reply that could hold its verdict."""

from collections import deque

from adjudication.judges.documents import decode, text_at

MOST_OFFERED = 20


def values_in(body: bytes) -> list[tuple[str, str]]:
    """Paths as `verdict_path` takes them, with their values, the shallowest first."""
    found: list[tuple[str, str]] = []
    waiting = deque([("", decode(body.decode(errors="replace")))])
    while waiting and len(found) < MOST_OFFERED:
        path, value = waiting.popleft()
        if isinstance(value, dict):
            waiting.extend((f"{path}.{name}", inner) for name, inner in value.items())
        elif isinstance(value, list) and value:
            waiting.append((f"{path}.0", value[0]))
        elif path and isinstance(value, str | int | float):
            found.append((text_at(path[1:]), text_at(str(value))))
    return found
