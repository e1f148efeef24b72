"""What a new judge can start from: a provider's preset, or a bare kind."""

from dataclasses import dataclass, field
from typing import Any

from adjudication.judges.documents import merged
from adjudication.judges.presets import PRESETS

KIND_NAMES = {
    "openai": "OpenAI-compatible server",
    "anthropic": "Anthropic",
    "gemini": "Gemini",
    "systemone": "Decision model",
    "http": "HTTP endpoint",
    "sheet": "The vendor's spreadsheet",
    "recorded": "Imported calls",
}


@dataclass(frozen=True)
class Choice:
    label: str
    settings: dict[str, Any] = field(default_factory=dict)


def _of_preset(name: str) -> Choice:
    preset = PRESETS[name]
    settings: dict[str, Any] = {"kind": preset.kind, "preset": name, "url": preset.url}
    if name == "openrouter":
        settings["extra_body"] = merged(preset.extra_body, {"provider": {"only": []}})
    return Choice(preset.label, settings)


_WHOLE_CASE = '{"rubric": "{rubric}", "task": "{task}", "source": "{source}", "document": "{text}"}'

CHOICES = {
    **{name: _of_preset(name) for name in PRESETS},
    "compatible": Choice("Another OpenAI-compatible server", {"kind": "openai"}),
    "systemone": Choice("Another decision model", {"kind": "systemone"}),
    "http": Choice("Any HTTP endpoint", {"kind": "http", "template": _WHOLE_CASE}),
    "sheet": Choice("A spreadsheet for the vendor", {"kind": "sheet"}),
}


def choices_of(*kinds: str) -> list[tuple[str, Choice]]:
    return [(name, choice) for name, choice in CHOICES.items() if choice.settings["kind"] in kinds]
