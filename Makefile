# `make run` and `make test` set up what they need in .venv.
PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint baseline

run: .venv/installed
	$(BIN)/conformance run cases --baseline reports/baseline.json

test: .venv/installed
	$(BIN)/pytest -q -n auto --dist loadfile

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

baseline: .venv/installed
	$(BIN)/conformance run cases --baseline reports/baseline.json --update-baseline

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[paddle,jax,cluster,dev]'
	$(BIN)/python -m compileall -q conformance
	touch $@
