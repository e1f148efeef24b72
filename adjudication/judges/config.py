"""A judge's settings: the study file's [judge] table, and what a judge version stores."""

from collections.abc import Iterator, Mapping
from typing import Any

import msgspec
from msgspec.structs import force_setattr

from adjudication.errors import InputError
from adjudication.judges import checks
from adjudication.judges.documents import dig, merged
from adjudication.judges.parsing import Conflict, ParsingRule
from adjudication.judges.placeholders import NAMES, names_in
from adjudication.judges.presets import PRESETS, Kind, Preset, TokenField
from adjudication.judges.prompts import DEFAULT_SCALE
from adjudication.judges.repairs import REPAIR_SETTINGS, Repairs, repair_problems
from adjudication.validation import cause_of
from adjudication.vocabulary import DecisionKind, Verdict

MAX_FAMILY = 100
CHAT_SETTINGS = {"model", "temperature", "max_tokens", "structured_output", "prompt", "markers"}
SETTINGS_OF_KIND = {
    "openai": {*CHAT_SETTINGS, "seed", "token_field", "prefill"},
    "anthropic": {*CHAT_SETTINGS, "prefill"},
    "gemini": {*CHAT_SETTINGS, "seed"},
    "systemone": {"model"},
    "http": {"model", "prompt", "markers", "template", "verdict_path", "reason_path", "labels"},
    "sheet": {"model", "labels"},
    "recorded": {"model", "markers"},
}


class JudgeConfig(Repairs, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Holds no key. A preset's values are copied in, so a stored judge outlives changes to it."""

    kind: Kind = "openai"
    preset: str = ""
    url: str = ""
    model: str = ""
    family: str = ""  # of the model, such as "llama": cases may name the family that wrote them
    temperature: float | None = None
    max_tokens: int | None = None
    token_field: TokenField | None = None
    structured_output: bool | None = None
    seed: int | None = None
    extra_body: dict[str, Any] = {}
    headers: dict[str, str] = {}
    prompt: str = ""
    markers: dict[str, Verdict] = {}
    template: str = ""
    verdict_path: str = ""
    reason_path: str = ""
    labels: dict[str, Verdict] = {}
    prefill: bool | None = None  # whether a reply can be started for it; None leaves it to be seen

    def __post_init__(self) -> None:
        if self.preset:
            for name, value in _from_preset(self, _preset_of(self)).items():
                force_setattr(self, name, value)
        if problems := list(_problems(self)):
            raise InputError(*problems)

    @property
    def callable(self) -> bool:
        """A vendor's spreadsheet and an imported file are judges that are never called."""
        return self.kind not in ("sheet", "recorded")

    def check_callable(self) -> None:
        if not self.callable:
            raise InputError(
                "This judge is not called from here. "
                "Send its vendor a spreadsheet, or import its calls."
            )


def load_config(settings: Mapping[str, object]) -> JudgeConfig:
    """Checks settings that a person wrote, types and unknown names included."""
    try:
        return msgspec.convert(settings, JudgeConfig)
    except msgspec.ValidationError as error:
        cause = cause_of(error)
        raise InputError(f"The judge's settings cannot be used: {cause}.") from error


def with_repairs(config: JudgeConfig, settings: Mapping[str, object]) -> JudgeConfig:
    """The same judge with these repair settings. No other setting can be changed this way."""
    if unknown := sorted(set(settings) - set(REPAIR_SETTINGS)):
        known = ", ".join(REPAIR_SETTINGS)
        raise InputError(f"“{unknown[0]}” is not a repair. The repairs are: {known}.")
    return load_config(msgspec.to_builtins(config) | dict(settings))


def check_fit(config: JudgeConfig, decision: DecisionKind) -> None:
    """Refuses a judge that could not see this kind of study's work, or could not decide it."""
    if problems := list(_misfits(config, decision)):
        raise InputError(*problems)


def parsing_rule(
    config: JudgeConfig,
    *,
    decision: DecisionKind,
    conflict: Conflict | None = None,
    threshold: float | None = None,
    scale: tuple[float, float] | None = None,
) -> ParsingRule:
    check_fit(config, decision)
    return ParsingRule(
        decision=decision,
        markers=config.markers,
        labels=config.labels,
        conflict=conflict,
        threshold=threshold,
        scale=DEFAULT_SCALE if config.average_orders else scale,
        of_two="difference" if config.average_orders else None,
    )


def _preset_of(config: JudgeConfig) -> Preset:
    preset = PRESETS.get(config.preset)
    if preset is None:
        raise InputError(f"There is no preset “{config.preset}”. Use one of {', '.join(PRESETS)}.")
    if config.kind not in ("openai", preset.kind):
        raise InputError(f"The preset {config.preset} is of kind {preset.kind}, not {config.kind}.")
    return preset


def _from_preset(config: JudgeConfig, preset: Preset) -> dict[str, object]:
    values: dict[str, object] = {
        "kind": preset.kind,
        "url": config.url or preset.url,
        "headers": preset.headers | config.headers,
        "extra_body": merged(preset.extra_body, config.extra_body),
    }
    if preset.kind == "openai":
        values["token_field"] = config.token_field or preset.token_field
    # A custom prompt says for itself what form the answer takes.
    if config.structured_output is None and not (config.prompt or config.markers):
        values["structured_output"] = preset.structured_output
    return values


def _problems(config: JudgeConfig) -> Iterator[str]:
    if config.callable:
        yield from checks.url_problems(config.url)
    elif config.repairs_in_use:
        yield "A judge that is not called from here cannot be given repairs."
    yield from checks.header_problems(config.headers)
    yield from checks.extra_body_problems(config.extra_body)
    yield from checks.word_problems("markers", config.markers)
    yield from checks.word_problems("labels", config.labels)
    yield from checks.placeholder_problems("prompt", config.prompt, NAMES)
    yield from checks.number_problems(config.temperature, config.max_tokens, config.seed)
    yield from _kind_problems(config)
    yield from repair_problems(config)
    if len(config.family) > MAX_FAMILY:
        yield f"`family` can have {MAX_FAMILY} characters at most."
    if config.average_orders and (config.prompt or config.markers or config.kind == "http"):
        yield "`average_orders` asks for two scores, so it needs a model and the built-in prompt."
    if config.markers and (config.structured_output or config.labels):
        yield "`markers` read free text, so they cannot go with `structured_output` or `labels`."
    if config.preset == "openrouter" and not dig(config.extra_body, "provider", "only"):
        yield 'Pin one OpenRouter provider, as in `extra_body.provider.only = ["openai"]`.'


def _kind_problems(config: JudgeConfig) -> Iterator[str]:
    if config.kind == "http":
        yield from checks.template_problems(config.template, (*NAMES, "prompt", "model"))
        if config.adds_to_the_rubric and not {"prompt", "rubric"} & names_in(config.template):
            yield "These repairs add to the rubric, so the `template` needs {rubric} or {prompt}."
    elif config.callable and not config.model.strip():
        yield "The judge needs a `model`."
    foreign = set().union(*SETTINGS_OF_KIND.values()) - SETTINGS_OF_KIND[config.kind]
    for name in sorted(foreign):
        value = getattr(config, name)
        if value is not False and value not in (None, "", {}):
            yield f"A judge of kind {config.kind} has no setting `{name}`."


def _misfits(config: JudgeConfig, decision: DecisionKind) -> Iterator[str]:
    pairwise = decision is DecisionKind.PAIRWISE
    work = {"first", "second"} if pairwise else {"text"}
    for setting, text in (("prompt", config.prompt), ("template", config.template)):
        names = names_in(text)
        if text and "prompt" not in names:
            for name in sorted(work - names):
                yield f"The judge's `{setting}` needs {{{name}}}, or it would not see the work."
    for word, verdict in (config.markers | config.labels).items():
        if verdict not in decision.verdicts:
            yield f"“{word}” stands for {verdict}, which is not a verdict in this study."
    if config.labels and decision is DecisionKind.SCORE:
        yield "A scored study reads a number, so the judge cannot have `labels`."
    for setting in ("both_orders", "average_orders"):
        if getattr(config, setting) and not pairwise:
            yield f"`{setting}` is only for studies that compare two pieces of work."
