import ast
import graphlib
import re
import sqlite3
import subprocess
import sys

import pytest

from gammon.cli import gammon
from gammon.events.base import Event
from gammon.events.dice import derive_dice
from gammon.projections.tables import update_projections
from tests.helpers.matches import ROOT, create_blundered_game


def build_import_graph():
    """Map each module to its imports, including function-level and `TYPE_CHECKING` imports."""
    paths = {
        ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
        for path in (ROOT / "gammon").rglob("*.py")
    }
    graph = {module: set() for module in paths}
    for module, path in paths.items():
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                graph[module].update(alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                names = (f"{node.module}.{alias.name}" for alias in node.names)
                graph[module].update(name if name in paths else node.module for name in names)
    return graph


def test_import_graph_is_acyclic():
    graph = build_import_graph()
    assert set(graphlib.TopologicalSorter(graph).static_order()) >= set(graph)


def test_only_engine_package_imports_numba():
    importers = [
        module
        for module, imported_modules in build_import_graph().items()
        if any(name.startswith(("numba", "llvmlite")) for name in imported_modules)
    ]
    assert importers and all(module.startswith("gammon.engine.") for module in importers)


@pytest.mark.parametrize(
    "code, excluded_module",
    [
        ("from gammon.cli import gammon; gammon(['results'], standalone_mode=False)", "tkinter"),
        ("import gammon.ui.app", "numpy"),
    ],
)
def test_numba_tkinter_and_numpy_are_imported_lazily(code, excluded_module):
    script = (
        f"{code}; import sys; sys.exit(bool({{'numba', '{excluded_module}'}} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", script], cwd=ROOT).returncode == 0


def read_manual_page(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def test_every_command_and_event_is_documented():
    page_text = read_manual_page("command-line.md")
    names = [name for name, command in gammon.commands.items() if not command.hidden]
    assert [name for name in names if f"`gammon {name}" not in page_text] == []
    assert [name for name in Event.types if f"`{name}`" not in read_manual_page("events.md")] == []


def test_documented_dice_function_matches_derive_dice():
    namespace = {}
    exec(re.search(r"```python\n(.*?)```", read_manual_page("events.md"), re.S)[1], namespace)
    for turn_number in range(1, 200):
        assert tuple(namespace["dice"]("ab" * 32, "roll", 2, turn_number)) == derive_dice(
            "ab" * 32, "roll", 2, turn_number
        )


def test_documented_sql_queries_return_rows(log, path):
    create_blundered_game(log)
    update_projections(log)
    queries = re.findall(r"```sql\n(.*?)```", read_manual_page("events.md"), re.S)
    assert queries and all(sqlite3.connect(path).execute(sql).fetchall() for sql in queries)
