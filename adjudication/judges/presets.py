"""What differs between providers. A preset fills in the settings that a judge leaves out."""

from typing import Any, Literal

from msgspec import Struct

Kind = Literal["openai", "anthropic", "gemini", "systemone", "http", "sheet", "recorded"]
TokenField = Literal["max_tokens", "max_completion_tokens"]


class Preset(Struct, frozen=True):
    """A blank `url` means that each customer has an address of their own."""

    label: str
    url: str = ""
    kind: Kind = "openai"
    token_field: TokenField = "max_tokens"
    structured_output: bool = True
    headers: dict[str, str] = {}
    extra_body: dict[str, Any] = {}


PRESETS = {
    "openai": Preset("OpenAI", "https://api.openai.com/v1", token_field="max_completion_tokens"),
    "azure": Preset("Azure OpenAI", token_field="max_completion_tokens"),
    # Left alone, OpenRouter balances across providers, drops settings that one of them lacks, and
    # cuts the middle out of a long prompt. Each would change the judge in mid-audit.
    "openrouter": Preset(
        "OpenRouter",
        "https://openrouter.ai/api/v1",
        headers={"X-OpenRouter-Cache": "false"},
        extra_body={
            "provider": {"allow_fallbacks": False, "require_parameters": True},
            "plugins": [{"id": "context-compression", "enabled": False}],
        },
    ),
    "ollama": Preset("Ollama", "http://127.0.0.1:11434/v1"),
    "lmstudio": Preset("LM Studio", "http://127.0.0.1:1234/v1"),
    "vllm": Preset("vLLM", "http://127.0.0.1:8000/v1"),
    # With its prompt cache on, llama.cpp's answer can depend on the call that came before.
    "llamacpp": Preset("llama.cpp", "http://127.0.0.1:8080/v1", extra_body={"cache_prompt": False}),
    "anthropic": Preset("Anthropic", "https://api.anthropic.com/v1", "anthropic"),
    "gemini": Preset("Gemini", "https://generativelanguage.googleapis.com/v1beta", "gemini"),
    "jev": Preset("Jev", "https://api.typesafe.ai/v1", "systemone", structured_output=False),
    "kev": Preset("Kev", kind="systemone", structured_output=False),
    "lev": Preset("Lev", kind="systemone", structured_output=False),
    "nimble": Preset("Nimble", kind="systemone", structured_output=False),
}
