PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test check pins

demo: .venv/installed
	$(BIN)/judgeaudit demo

test: .venv/installed-dev
	$(BIN)/pytest

check: .venv/installed-dev
	$(BIN)/ruff format --check .
	$(BIN)/ruff check .
	JUDGEAUDIT_HOME=.venv/home $(BIN)/mypy
	$(BIN)/lint-imports
	JUDGEAUDIT_HOME=.venv/home $(BIN)/judgeaudit makemigrations --check --dry-run

# Needs uv. Run it after changing the dependencies in pyproject.toml.
pins:
	uv pip compile -q --universal --no-header --no-annotate pyproject.toml --extra dev -o requirements.txt

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml requirements.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet --constraint requirements.txt --editable .
	touch $@

.venv/installed-dev: pyproject.toml requirements.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet --constraint requirements.txt --editable '.[dev]'
	touch $@ .venv/installed
