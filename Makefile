PYTHON ?= python3
BIN = .venv/bin

# The tests that touch files, processes, locks, encodings and the window.
WINDOWS_TESTS = tests/test_platforms.py tests/events tests/importing/test_sources.py tests/cli/test_cli.py \
	tests/analysis/test_processes.py $(addprefix tests/application/test_,analysis_queue.py open_requests.py) \
	$(addprefix tests/ui/,test_desktop.py test_importing.py test_open_files.py test_recovery.py play/test_board_input.py)
# Wine needs a display, and its own one keeps the keyboard focus from the desktop.
WINE_PYTHON = xvfb-run --auto-servernum --server-args="-screen 0 2200x1400x24 -dpi 96" tools/wine python

.PHONY: play test format bundle translations windows test-windows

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

windows:
	tools/wine setup
	$(PYTHON) -m bundle.windows $(WINE_PYTHON)

# Capturing file descriptors closes handles that Tcl keeps, and a later window then fails to open.
test-windows:
	tools/wine setup
	$(WINE_PYTHON) -m pytest --capture=sys $(WINDOWS_TESTS)

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet "pip>=21.3,<26"
	$(BIN)/pip install --quiet --constraint constraints.txt --editable .
	touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/pip install --quiet --constraint constraints.txt --editable ".[dev]"
	touch $@
