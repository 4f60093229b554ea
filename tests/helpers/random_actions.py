"""Sends the window random clicks, keys, resizes and appearance changes."""

from collections import Counter
from unittest.mock import DEFAULT, patch

from gammon.application.transcription.details import MatchDetails, start_transcription
from gammon.lessons.trainers import list_trainers
from gammon.rules.variants import VARIANTS
from gammon.ui.context import ScreenId
from gammon.ui.widgets.basic import iterate_descendants
from gammon.ui.widgets.controls import Button, Dropdown, Entry
from gammon.ui.widgets.menu_button import IconMenuButton, MenuButton, Submenu
from gammon.ui.widgets.table import Table

KEYS = (
    "Tab Tab Tab Return Return Return Left Right Up Home End Escape "
    "r r d u y h n p f a s Key-1 Key-3 Key-6 Key-6 BackSpace Control-t Control-p Control-b "
    "Down Prior Next Insert Delete slash Key-2 Key-4 Key-5 b c i m t w x Control-z Control-s "
    "Control-c Control-v Control-Key-0 Control-Key-5 Control-Key-8"
).split()
ENTRY_TEXTS = ("", "Ann", "Bob", "0", "7", "22,5", "2022-06-30", "{[$")
FILE_DIALOGS = ("asksaveasfilename", "askopenfilename", "askopenfilenames", "askdirectory")
SETTING_VALUES = {
    "appearance": ["dark", "light"],
    "scale": [100, 125],
    "language": ["en", "ru"],
    "board_theme": ["walnut", "slate", "sand"],
}


def perform_random_actions(window, generator, action_count):
    """Return the number of actions that each screen received, by class name."""
    screen_counts = Counter()
    action_weights = {
        resize_window: 2,
        change_appearance: 1,
        show_play_screen: 2,
        show_nested_screen: 2,
        click_button: 20,
        change_dropdown_value: 3,
        activate_row: 6,
        run_menu_item: 6,
        enter_text: 3,
        press_key: 26,
        click_board: 38,
    }
    # A posted menu or a file dialog would block until the user closes it.
    with patch.multiple("tkinter.filedialog", **dict.fromkeys(FILE_DIALOGS, DEFAULT)) as dialogs:
        with patch("tkinter.Menu.tk_popup"), patch("tkinter.Menu.post"):
            for dialog in dialogs.values():
                dialog.return_value = ""
            for action in generator.choices(
                list(action_weights), action_weights.values(), k=action_count
            ):
                screen_counts[type(window.screen).__name__] += 1
                action(window, generator)
                window.process_events()
    window.app.change_settings(background_analysis=False)  # avoid waiting for the analysis queue
    window.wait_until_idle()
    return screen_counts


def list_visible_widgets(window, widget_type):
    widgets = iterate_descendants(window.screen)
    return [
        widget for widget in widgets if isinstance(widget, widget_type) and widget.winfo_viewable()
    ]


def resize_window(window, generator):
    window.root.wm_geometry(f"{generator.randint(1024, 1500)}x{generator.randint(640, 950)}")


def change_appearance(window, generator):
    setting_name = generator.choice(list(SETTING_VALUES))
    window.app.change_settings(**{setting_name: generator.choice(SETTING_VALUES[setting_name])})


def show_play_screen(window, generator):
    window.app.navigation.buttons[ScreenId.PLAY].text_label.event_generate("<Button-1>")


def show_nested_screen(window, generator):
    """Open a screen that random clicks rarely reach."""
    app, variant = window.app, generator.choice(list(VARIANTS.values()))
    opponent_name = f"Guest {generator.getrandbits(32)}"  # equal matches would count as copies
    details = MatchDetails(("Ann", opponent_name), variant.name, generator.choice([0, 3]))
    match generator.choice(["transcription", "trainer", "reference"]):
        case "transcription":
            match_id = start_transcription(app.log, app.players, details)
            app.show_screen(ScreenId.TRANSCRIPTION, match_id=match_id)
        case "trainer":
            app.show_screen(ScreenId.DRILL, trainer=generator.choice(list_trainers(variant)))
        case "reference":
            app.show_screen(ScreenId.REFERENCE, page="scores", variant=variant)


def click_button(window, generator):
    # The navigation's buttons are mostly left out, so that the actions stay on a screen for longer.
    buttons = list_visible_widgets(window, Button) if generator.random() < 0.8 else []
    generator.choice(buttons or window.list_buttons()).canvas.event_generate("<Button-1>")


def change_dropdown_value(window, generator):
    if dropdowns := list_visible_widgets(window, Dropdown):
        generator.choice(dropdowns).focus_set()
        window.press_keys(generator.choice(["Left", "Right"]))


def activate_row(window, generator):
    if tables := [table for table in list_visible_widgets(window, Table) if table.rows]:
        table = generator.choice(tables)
        table.focus_set()
        table.select_row(generator.randrange(len(table.rows)))
        window.press_keys(generator.choice(["Return", "Up"]))


def run_menu_item(window, generator):
    def iterate_actions(items):
        for item in filter(None, items):
            if isinstance(item, Submenu):
                yield from iterate_actions(item.items)
            elif item.is_enabled:
                yield item

    buttons = list_visible_widgets(window, (MenuButton, IconMenuButton))
    items = [item for button in buttons if button.is_enabled for item in button.menu.get_items()]
    if actions := list(iterate_actions(items)):
        # As a Tk callback, so that the window reports a `GammonError` as it does for a real menu.
        window.root.after(0, generator.choice(actions).run)


def enter_text(window, generator):
    if entries := list_visible_widgets(window, Entry):
        entry = generator.choice(entries)
        entry.focus_and_select()
        entry.set_value(generator.choice(ENTRY_TEXTS))
        window.press_keys("Return")


def press_key(window, generator):
    window.press_keys(generator.choice(KEYS))


def click_board(window, generator):
    board = getattr(window.screen, "board", None)
    if not board or not board.winfo_viewable():
        return press_key(window, generator)

    def choose_pixel():
        targets = [*board.scene.focus_targets[:3] * 3] if board.scene and board.layout else []
        if targets and generator.random() < 0.8:
            return window.get_target_pixel(generator.choice(targets))
        width, height = board.winfo_width(), board.winfo_height()
        return {"x": generator.randrange(width), "y": generator.randrange(height)}

    button, press_pixel = generator.choice([1, 1, 1, 3]), choose_pixel()
    release_pixel = choose_pixel() if generator.random() < 0.2 else press_pixel
    board.event_generate(f"<Button-{button}>", **press_pixel)
    if release_pixel != press_pixel:
        board.event_generate(f"<B{button}-Motion>", **release_pixel)
    board.event_generate(f"<ButtonRelease-{button}>", **release_pixel)
