"""Sends the window random clicks, keys, resizes and appearance changes."""

from tkinter import ttk
from unittest.mock import DEFAULT, patch

from gammon.ui.context import ScreenId
from gammon.ui.widgets.controls import Dropdown
from tests.helpers.driver import iterate_descendants

KEYS = (
    "Tab Tab Tab Return Return Return Left Right Up Home End Escape "
    "r r d u y h n p f a s Key-1 Key-3 Key-6 Key-6 BackSpace Control-t Control-p Control-b "
    "Control-c Control-v Control-Key-0 Control-Key-5 Control-Key-8"
).split()
FILE_DIALOGS = ("asksaveasfilename", "askopenfilename", "askopenfilenames", "askdirectory")
SETTING_VALUES = {
    "appearance": ["dark", "light"],
    "scale": [100, 125],
    "language": ["en", "ru"],
    "board_theme": ["walnut", "slate", "sand"],
}


def perform_random_actions(window, generator, action_count):
    action_weights = {
        resize_window: 2,
        change_appearance: 1,
        show_play_screen: 4,
        click_button: 20,
        change_dropdown_value: 3,
        activate_row: 6,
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
                action(window, generator)
                window.process_events()
    window.app.change_settings(background_analysis=False)  # avoid waiting for the analysis queue
    window.wait_until_idle()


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


def click_button(window, generator):
    generator.choice(window.list_buttons()).canvas.event_generate("<Button-1>")


def change_dropdown_value(window, generator):
    if dropdowns := list_visible_widgets(window, Dropdown):
        generator.choice(dropdowns).focus_set()
        window.press_keys(generator.choice(["Left", "Right"]))


def activate_row(window, generator):
    if trees := [
        widget for widget in list_visible_widgets(window, ttk.Treeview) if widget.get_children()
    ]:
        tree = generator.choice(trees)
        tree.selection_set(generator.choice(tree.get_children()))
        tree.focus_set()
        window.press_keys(generator.choice(["Return", "Up"]))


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
