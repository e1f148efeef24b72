"""Logs as one JSON object a line, without anything that a user or a judge wrote.

An exception's message can quote a row, and a path can hold a link's token. So exceptions are logged
by type and place, requests by route, and other libraries' messages without the text they fill in.
"""

import json
import logging
import re
import traceback
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any

OURS = ("judgeaudit", "adjudication", "reports")
_PATH_OR_URL = re.compile(r"\S*/\S+")


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname,
            "logger": record.name,
            "message": _message(record),
            **getattr(record, "fields", {}),
        }
        if hasattr(record, "request"):
            line["route"] = route_of(record.request)
        if record.exc_info and record.exc_info[0]:
            kind, _, trace = record.exc_info
            line["error"] = kind.__name__
            line["stack"] = [
                f"{frame.f_code.co_filename}:{number} in {frame.f_code.co_name}"
                for frame, number in traceback.walk_tb(trace)
            ]
        return json.dumps(line, ensure_ascii=False)


def route_of(request: object) -> str | None:
    match = getattr(request, "resolver_match", None)
    return f"/{match.route}" if match else None


class _Withheld:
    def __repr__(self) -> str:
        return "…"


def _message(record: logging.LogRecord) -> str:
    if record.name == "django.request":  # its own message is nothing but the path
        return f"request failed with status {getattr(record, 'status_code', 500)}"
    ours = record.name.startswith(OURS)

    def shown(value: Any) -> Any:
        if isinstance(value, BaseException):
            return type(value).__name__
        return value if ours or isinstance(value, int | float) else _Withheld()

    template = record.msg if isinstance(record.msg, str) else type(record.msg).__name__
    if isinstance(record.args, Mapping):
        template %= {name: shown(value) for name, value in record.args.items()}
    elif record.args:
        template %= tuple(map(shown, record.args))
    # Some libraries fill in their messages themselves.
    return template if ours else _PATH_OR_URL.sub("…", template.strip().partition("\n")[0])
