# Every target does its own set-up in .venv. It needs only Python 3.11+, Rust and make.

PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt
export VIRTUAL_ENV := $(CURDIR)/.venv
export PYO3_PYTHON := $(VIRTUAL_ENV)/bin/python
export PATH := $(VIRTUAL_ENV)/bin:$(PATH)

RUST_SOURCES := Cargo.toml Cargo.lock $(shell find rust -name '*.rs' -o -name Cargo.toml)

.PHONY: demo test lint docs bench wheel lock

demo: .venv/doxa.stamp
	$(BIN)/doxa demo

test: .venv/doxa.stamp .venv/test.stamp
	cargo test --locked --workspace --exclude doxa-bindings
	$(BIN)/pytest

lint: .venv/doxa.stamp .venv/test.stamp .venv/lint.stamp
	cargo fmt --all --check
	cargo clippy --locked --workspace --all-targets -- --deny warnings
	$(BIN)/ruff format --check
	$(BIN)/ruff check
	$(BIN)/mypy
	$(BIN)/python -m mypy.stubtest doxa._core --mypy-config-file pyproject.toml
	$(BIN)/lint-imports

docs: .venv/doxa.stamp .venv/docs.stamp
	$(BIN)/mkdocs build

# For one area or one table: make bench ONLY=text.memory
bench: .venv/doxa.stamp .venv/test.stamp .venv/peers.stamp
	$(BIN)/python -m benches $(ONLY)

wheel: .venv/test.stamp
	$(BIN)/maturin build --locked --release --out dist

lock: .venv/lint.stamp
	cargo update
	$(BIN)/uv pip compile pyproject.toml --quiet --upgrade --universal --python-version 3.11 \
		--all-extras --group test --group lint --group docs --group peers --no-annotate --no-header \
		--output-file constraints.txt

.venv/pip.stamp: constraints.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(INSTALL) 'pip>=25.1'
	touch $@

.venv/doxa.stamp: .venv/pip.stamp $(RUST_SOURCES)
	@echo "Installing doxa. The first build takes a few minutes."
	$(INSTALL) --editable .
	touch $@

.venv/test.stamp .venv/lint.stamp .venv/docs.stamp .venv/peers.stamp: .venv/%.stamp: .venv/pip.stamp
	$(INSTALL) --group $*
	touch $@
