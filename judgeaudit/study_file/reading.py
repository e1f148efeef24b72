"""The TOML file that `judgeaudit run` takes."""

import os
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from adjudication.errors import InputError
from adjudication.judges.config import JudgeConfig, load_config
from adjudication.judges.prompts import Criterion
from adjudication.judges.storable import refuse_nul
from adjudication.limits import Limits
from adjudication.protocol import Settings, Terms
from adjudication.tables.cases import CASE_COLUMNS, CaseRow, read_cases
from adjudication.tables.decoding import decode
from adjudication.tables.mapping import ColumnMapping
from adjudication.validation import convert
from adjudication.vocabulary import DecisionKind, Severity
from judgeaudit.commands.files import read_file
from judgeaudit.commands.table_file import read_table_file
from judgeaudit.study_file.monitoring import Sampling
from judgeaudit.study_file.wanted import Wanted, read_wanted
from reports.monitoring.schedules import Plan


class _Document(Struct, kw_only=True, forbid_unknown_fields=True):
    name: str
    cases: str
    decision: DecisionKind = DecisionKind.PASS_FAIL
    rubric: str
    criteria: list[Criterion] = []
    severity: dict[Severity, str] = {}
    mapping: ColumnMapping | None = None
    protocol: dict[str, Any] = {}
    judge: dict[str, Any]
    repair: dict[str, Any] | None = None
    probes: list[dict[str, Any]] = []
    calibration: Sampling | None = None
    drift: Plan | None = None


class _JudgeIdentity(Struct, kw_only=True):
    name: str = ""
    vendor: str = ""
    api_key_env: str = ""
    simulated: bool = False


@dataclass(frozen=True, kw_only=True)
class StudyFile:
    document: _Document
    cases_path: Path
    rows: list[CaseRow]
    settings: Settings
    generate: list[str]
    judge: _JudgeIdentity
    config: JudgeConfig
    limits: Limits
    key: str
    wanted: Wanted


def read_study_file(path: Path) -> StudyFile:
    """Checks all of it, and its cases, before anything is stored."""
    try:
        written = tomllib.loads(decode(read_file(path), str(path)))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path}: this is not valid TOML. {error}.") from error
    document = convert(written, _Document, str(path))
    protocol, judge = dict(document.protocol), dict(document.judge)
    generate = convert(protocol.pop("generate", []), list[str], f"{path}, generate")
    settings = convert(protocol, Settings, f"{path}, [protocol]")
    identity = convert(_take(judge, _JudgeIdentity), _JudgeIdentity, f"{path}, [judge]")
    limits = convert(_take(judge, Limits), Limits, f"{path}, [judge]")
    try:
        refuse_nul(msgspec.json.encode(written))
        settings.check(document.decision)
        limits.check()
        config = load_config(judge)
        terms = Terms(
            decision=document.decision,
            rubric=document.rubric,
            criteria=tuple(document.criteria),
            severity_guide={},
            settings=settings,
        )
        wanted = read_wanted(document.repair, document.probes, terms, config)
        key = _key(identity.api_key_env)
    except InputError as error:
        raise InputError(*(f"{path}: {problem}" for problem in error.problems)) from error
    cases_path = path.parent / document.cases
    table = read_table_file(cases_path, CASE_COLUMNS, document.mapping)
    return StudyFile(
        document=document,
        cases_path=cases_path,
        rows=read_cases(table, document.decision),
        settings=settings,
        generate=[cue.strip().lower() for cue in generate],
        judge=identity,
        config=config,
        limits=limits,
        key=key,
        wanted=wanted,
    )


def _take(table: dict[str, Any], kind: type[Struct]) -> dict[str, Any]:
    return {name: table.pop(name) for name in kind.__struct_fields__ if name in table}


def _key(variable: str) -> str:
    key = os.environ.get(variable, "").strip() if variable else ""
    if variable and not key:
        # A key pasted where its variable's name belongs must not be printed into a CI log.
        named = variable if variable.isidentifier() and variable.isupper() else "that it names"
        raise InputError(f"`api_key_env`: the environment variable {named} is not set.")
    return key
