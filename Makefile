PYTHON ?= python3
BIN = .venv/bin

.PHONY: play test format bundle translations

play: .venv/installed
	$(BIN)/gammon

test: .venv/installed-dev
	$(BIN)/flake8
	$(BIN)/black --check --quiet .
	$(BIN)/isort --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest --numprocesses 2

translations: .venv/installed-dev
	$(BIN)/python -m tools.translations

format: .venv/installed-dev
	$(BIN)/isort .
	$(BIN)/black .

# PyInstaller needs a Python with a shared library: make bundle PYTHON=/path/to/python3.10
bundle:
	rm -rf build
	$(PYTHON) -m venv build/venv
	build/venv/bin/pip install --quiet --constraint constraints.txt ".[bundle]"
	build/venv/bin/pyinstaller --noconfirm --log-level WARN bundle/gammon.spec

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet "pip>=21.3,<26"
	$(BIN)/pip install --quiet --constraint constraints.txt --editable .
	touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/pip install --quiet --constraint constraints.txt --editable ".[dev]"
	touch $@
