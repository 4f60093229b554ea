"""Reads tables and runs menu actions."""

from gammon.ui.widgets.menu_button import Submenu


def read_column(table, heading):
    headings, *rows = table.iterate_cells()
    return [row[headings.index(heading)] for row in rows]


def run_menu_action(window, button, *texts):
    """Run the action that `texts` name, through any submenus, in the menu of `button`."""
    items = button.menu.get_items()
    for text in texts:
        [item] = [item for item in items if item and item.text == text]
        items = item.items if isinstance(item, Submenu) else None
    assert item.is_enabled
    item.run()
    window.process_events()
