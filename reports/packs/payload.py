"""Which file under data/ holds what."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import msgspec

from adjudication.canonical import readable_json
from adjudication.errors import InputError
from adjudication.judges.parsing import ParsingRule
from reports.packs import records
from reports.packs.contents import Contents
from reports.packs.follow_up_records import FollowUpRecords
from reports.stats.context import Context
from reports.stats.results import Report

ABOUT, PROTOCOL, JUDGE, REPORT = "pack.json", "protocol.json", "judge.json", "report.json"
MAX_LINES = 500_000

# Each file's field of Contents, and what the file or each of its lines is.
_VALUES: dict[str, tuple[str, Any]] = {
    ABOUT: ("about", records.About),
    "parsing.json": ("rule", ParsingRule),
    "context.json": ("context", Context),
    "follow-ups.json": ("follow_ups", FollowUpRecords),
    REPORT: ("report", Report),
}
_LINES: dict[str, tuple[str, Any]] = {
    "texts.jsonl": ("texts", records.Text),
    "requests.jsonl": ("requests", records.Request),
    "calls.jsonl": ("calls", records.Call),
    "decisions.jsonl": ("decisions", records.Decision),
    "later-standings.jsonl": ("standings", records.LaterStanding),
    "transitions.jsonl": ("transitions", records.TransitionRecord),
    "amendments.jsonl": ("amendments", records.Amendment),
    "sources.jsonl": ("sources", records.SourceFile),
}
RECORD_FILES = (PROTOCOL, JUDGE, *_VALUES, *_LINES)


class _Versioned(msgspec.Struct):
    format: int


def write_records(contents: Contents) -> dict[str, bytes]:
    encoder = msgspec.json.Encoder()
    files = {PROTOCOL: contents.protocol_json, JUDGE: contents.judge_json}
    for name, (field, _) in _VALUES.items():
        files[name] = readable_json(getattr(contents, field))
    for name, (field, _) in _LINES.items():
        files[name] = encoder.encode_lines(getattr(contents, field))
    return files


def read_records(files: Mapping[str, bytes]) -> Contents:
    if ABOUT in files:
        with _reading(ABOUT):
            _check_format(msgspec.json.decode(files[ABOUT], type=_Versioned).format)
    if missing := [name for name in RECORD_FILES if name not in files]:
        raise InputError(*(f"data/{name} is missing." for name in missing))
    fields = {}
    for name, (field, kind) in _VALUES.items():
        with _reading(name):
            fields[field] = msgspec.json.decode(files[name], type=kind)
    for name, (field, kind) in _LINES.items():
        check_count(files[name].count(b"\n"), f"lines in data/{name}")
        with _reading(name):
            fields[field] = msgspec.json.Decoder(kind).decode_lines(files[name])
    contents = Contents(protocol_json=files[PROTOCOL], judge_json=files[JUDGE], **fields)
    with _reading(PROTOCOL):
        check_count(len(contents.items), "originals and variants")
    with _reading(JUDGE):
        _ = contents.config
    return contents


def check_count(count: int, what: str) -> None:
    if count > MAX_LINES:
        raise InputError(f"A pack holds up to {MAX_LINES:,} {what}, and this has {count:,}.")


def _check_format(version: int) -> None:
    if version != records.FORMAT:
        raise InputError(
            f"The pack is of format {version}, and this judgeaudit reads format {records.FORMAT}. "
            "Use a later judgeaudit."
        )


@contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        yield
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise InputError(f"data/{name} cannot be read: {str(error)[:300]}.") from error
