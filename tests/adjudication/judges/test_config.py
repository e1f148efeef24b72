import datetime

import msgspec
import pytest

from adjudication.errors import InputError
from adjudication.judges.config import JudgeConfig, load_config, parsing_rule
from adjudication.judges.exchange import endpoint
from adjudication.judges.presets import PRESETS
from adjudication.vocabulary import DecisionKind

PLAIN = {"url": "https://judge.example/v1", "model": "m"}
PINNED = {"extra_body": {"provider": {"only": ["openai"]}}}


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"url": ""}, "needs a `url`"),
        ({"url": "judge.example/v1"}, "needs a `url`"),
        ({"url": "https://judge.example:port"}, "needs a `url`"),
        ({"url": "https://ann:hunter2@judge.example"}, "holds a credential"),
        ({"url": "https://judge.example/v1?api_key=hunter2"}, "holds a credential"),
        ({"headers": {"Authorization": "Bearer hunter2"}}, "Put {key}"),
        ({"headers": {"X-API-Key": "hunter2"}}, "Put {key}"),
        ({"headers": {"X-Note": "a\r\nb"}}, "one line"),
        ({"headers": {"Content-Length": "1"}}, "cannot be set"),
        ({"api_key": "hunter2"}, "unknown field `api_key`"),
        ({"extra_body": {"api_key": "hunter2"}}, "cannot hold a key"),
        ({"extra_body": {"stream": True}}, "cannot set `stream`"),
        ({"extra_body": {"day": datetime.date(2026, 1, 1)}}, "JSON cannot"),
        ({"model": " "}, "needs a `model`"),
        ({"temperature": "low"}, "at `temperature`"),
        ({"temperature": float("nan")}, "0 or more"),
        ({"max_tokens": 0}, "from 1"),
        ({"kind": "anthropic", "seed": 0}, "no setting `seed`"),
        ({"kind": "systemone", "temperature": 0}, "no setting `temperature`"),
        ({"preset": "olama"}, "Use one of openai"),
        ({"preset": "gemini", "kind": "http"}, "of kind gemini"),
        ({"preset": "openrouter"}, "Pin one"),
        ({"prompt": "Judge {answer}"}, "cannot use {answer}"),
        ({"markers": {"ok": "pass", "OK": "fail"}}, "two verdicts"),
        ({"markers": {"": "pass"}}, "blank"),
        ({"kind": "http", "template": '{"doc": {text}}'}, "inside quotes"),
        ({"kind": "http", "template": '{"doc": "{text}", "k": "{key}"}'}, "cannot use {key}"),
    ],
)
def test_a_bad_setting_is_named_and_no_secret_is_repeated(settings, cause):
    with pytest.raises(InputError) as refusal:
        load_config(PLAIN | settings)
    assert cause in str(refusal.value)
    assert "hunter2" not in str(refusal.value)


@pytest.mark.parametrize(
    ("settings", "decision", "cause"),
    [
        ({"prompt": "Judge {task}"}, "pass_fail", "needs {text}"),
        ({"prompt": "Judge {first}"}, "pairwise", "needs {second}"),
        ({"kind": "http", "template": '{"a": "{task}"}'}, "score", "needs {text}"),
        ({"markers": {"[[A]]": "first"}}, "pass_fail", "not a verdict in this study"),
        ({"both_orders": True}, "pass_fail", "both_orders"),
    ],
)
def test_a_judge_that_does_not_fit_the_study_is_refused(settings, decision, cause):
    with pytest.raises(InputError) as refusal:
        parsing_rule(load_config(PLAIN | settings), decision=DecisionKind(decision))
    assert cause in str(refusal.value)


@pytest.mark.parametrize("preset", PRESETS)
def test_a_stored_judge_loads_unchanged(preset):
    config = load_config(PLAIN | PINNED | {"preset": preset})
    assert config.kind == PRESETS[preset].kind
    assert msgspec.json.decode(msgspec.json.encode(config), type=JudgeConfig) == config


def test_openrouter_is_held_to_one_provider_with_no_cache():
    config = load_config({"preset": "openrouter", "model": "m"} | PINNED)
    assert config.extra_body["provider"] == {
        "only": ["openai"],
        "allow_fallbacks": False,
        "require_parameters": True,
    }
    assert endpoint(config, "k").headers["x-openrouter-cache"] == "false"


def test_a_preset_gives_way_to_the_users_settings():
    assert JudgeConfig(preset="openai", model="m").structured_output
    assert not JudgeConfig(preset="openai", model="m", structured_output=False).structured_output
    assert not JudgeConfig(preset="openai", model="m", prompt="{text}").structured_output


@pytest.mark.parametrize(
    ("kind", "url", "expected"),
    [
        ("openai", "/v1/", "/v1/chat/completions"),
        ("openai", "/v1/chat/completions", "/v1/chat/completions"),
        ("openai", "/v1?api-version=1", "/v1/chat/completions?api-version=1"),
        ("anthropic", "", "/v1/messages"),
        ("anthropic", "/v1", "/v1/messages"),
        ("gemini", "/v1beta", "/v1beta/models/m:generateContent"),
        ("systemone", "/v1/systemone", "/v1/systemone"),
    ],
)
def test_the_route_is_added_once(kind, url, expected):
    config = JudgeConfig(kind=kind, url=f"https://judge.example{url}", model="m")
    assert endpoint(config, "").url == f"https://judge.example{expected}"


def test_the_key_goes_in_one_header_and_is_never_shown():
    usual = endpoint(load_config(PLAIN), " hunter2\n")
    placed = endpoint(load_config(PLAIN | {"headers": {"Api-Key": "{key}"}}), "hunter2")
    assert usual.headers == {"content-type": "application/json", "authorization": "Bearer hunter2"}
    assert placed.headers == {"content-type": "application/json", "api-key": "hunter2"}
    assert "hunter2" not in f"{usual} {usual!r}"
    assert "authorization" not in endpoint(load_config(PLAIN), "").headers
