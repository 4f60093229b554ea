import tkinter as tk
from unittest.mock import patch

import pytest

from gammon.ui.widgets.menu_button import IconMenuButton, MenuAction, Submenu
from gammon.ui.widgets.name_entry import NameEntry, filter_names
from gammon.ui.widgets.table import Cell, Column, Table
from gammon.ui.widgets.table_layout import fit_columns, fit_text

NUMBER_COLUMNS = [
    Column("Number", str, int),
    Column("Parity", lambda number: Cell("odd" if number % 2 else "even", "muted")),
]


def create_frame(window):
    frame = tk.Frame(window.root, bg="#202020")
    frame.place(x=200, y=100, width=300, height=200)
    return frame


def create_table(window, rows, columns=NUMBER_COLUMNS, **options):
    table = Table(create_frame(window), columns, "No rows.", **options)
    table.pack(fill="both", expand=True)
    table.set_rows(rows)
    window.process_events()
    return table


def list_drawn_texts(table):
    texts = (table.itemcget(id_, "text") for id_ in table.find_all() if table.type(id_) == "text")
    return list(filter(None, texts))


def click_cell(window, table, row_index, modifier=""):
    x, y = table.get_cell_centre(row_index)
    table.event_generate(f"<{modifier}Button-1>", x=x, y=y)
    table.event_generate("<ButtonRelease-1>", x=x, y=y)
    window.process_events()


@pytest.mark.parametrize(
    "total_width, expected",
    [
        (400, {0: 50, 1: 310, 2: 40}),
        (200, {0: 50, 1: 110, 2: 40}),
        (149, {0: 50, 1: 99}),
        (10, {0: 50, 1: 60}),
    ],
)
def test_flexible_columns_shrink_before_optional_columns_are_hidden(total_width, expected):
    columns = [Column("a", str), Column("b", str, min_width=60), Column("c", str, drop_order=1)]
    assert fit_columns(columns, [50, 200, 40], total_width) == expected


@pytest.mark.parametrize(
    "wraps, expected", [(False, ["one t..."]), (True, ["one two", "inter...", "end"])]
)
def test_text_is_truncated_or_wrapped(wraps, expected):
    assert fit_text("one two interminable end", 8, len, wraps) == expected


def test_table_draws_only_visible_rows_and_scrolls_to_the_selection(window):
    table = create_table(window, range(100_000))
    assert list_drawn_texts(table)[:4] == ["Number", "Parity", "0", "even"]
    assert len(list_drawn_texts(table)) == 14
    table.select_row(99_999)
    window.process_events()
    assert list_drawn_texts(table)[-2:] == ["99999", "odd"]
    table.event_generate("<Button-4>")
    window.process_events()
    assert list_drawn_texts(table)[-2] == "99996"
    table.set_rows([])
    window.process_events()
    assert list_drawn_texts(table) == ["No rows."] and table.selected_row is None


def test_keys_select_sort_and_activate(window):
    activated_rows = []
    table = create_table(window, [2, 10, 1], on_activate=activated_rows.append)
    table.focus_set()
    window.press_keys("Down", "Return", "Right")
    assert table.rows == [1, 2, 10] and table.selected_row == 10
    window.press_keys("Right", "Down", "Down", "Down", "Return")
    assert table.rows == [10, 2, 1] and activated_rows == [10, 1]


def test_modified_clicks_mark_rows(window):
    table = create_table(window, range(6), allows_marking=True)
    for index, modifier in ((1, ""), (3, "Shift-"), (2, "Control-")):
        click_cell(window, table, index, modifier)
    assert (table.selected_index, table.marked_indices) == (2, {1, 3})


def test_cell_text_is_not_evaluated_by_tcl(window):
    names = ["[exit]", "{ $x", "-displayof"]
    assert list_drawn_texts(create_table(window, names, [Column("", str)])) == names


def test_names_that_begin_with_the_text_come_first():
    names = ["Joanna", "Boris", "Annabel", "ANNA"]
    assert filter_names(names, "anna") == ["ANNA", "Annabel", "Joanna"]


@pytest.mark.parametrize("allows_new, expected", [(True, "an"), (False, "Anna")])
def test_name_entry_completes_only_if_new_names_are_not_allowed(window, allows_new, expected):
    chosen_names = []
    entry = NameEntry(
        create_frame(window), lambda: ["Boris", "Jan", "Anna"], "", chosen_names.append, allows_new
    )
    entry.pack()
    entry.get_input_widget().focus_set()
    window.press_keys("a", "n")
    assert entry.name_list.rows == ["Anna", "Jan"]
    window.press_keys("Return", "Down")
    click_cell(window, entry.name_list, 0)
    assert chosen_names == [expected, "Boris"] and entry.value == "Boris" and not entry.name_list


def test_menu_runs_only_enabled_actions(window):
    calls = []
    items = [
        MenuAction("Disabled", lambda: calls.append("disabled"), is_enabled=False),
        None,
        Submenu(
            "Nested", [MenuAction("Checked", lambda: calls.append("checked"), is_checked=True)]
        ),
    ]
    menu = IconMenuButton(create_frame(window), lambda: items).menu
    menu.populate_entries()
    menu.invoke(0)
    [submenu] = menu.winfo_children()
    with patch.object(submenu, "tk_popup"):
        menu.invoke(2)
    submenu.invoke(0)
    assert calls == ["checked"]
