"""Defines the groups, titles and options of the Settings screen."""

from typing import Any, NamedTuple, Optional

from gammon.i18n import LANGUAGE_NAMES, gettext, pgettext


class SettingRow(NamedTuple):
    name: str  # a field of `Settings`
    title: str
    options: Optional[dict[Any, str]] = None  # None for a switch
    description: str = ""


class SettingGroup(NamedTuple):
    title: str
    rows: list[SettingRow]


def get_window_group() -> SettingGroup:
    return SettingGroup(
        gettext("Window"),
        [
            SettingRow(
                "appearance",
                gettext("Appearance"),
                {"dark": gettext("Dark"), "light": gettext("Light")},
            ),
            SettingRow(
                "scale",
                gettext("Size"),
                {percentage: f"{percentage}%" for percentage in (100, 125, 150, 175, 200)},
            ),
            SettingRow(
                "language",
                gettext("Language"),
                {"system": gettext("The system's"), **LANGUAGE_NAMES},
                gettext("The Russian text is model-translated."),
            ),
            SettingRow("sound", gettext("Sound")),
        ],
    )


def get_board_group() -> SettingGroup:
    return SettingGroup(
        gettext("Board"),
        [
            SettingRow(
                "board_theme",
                gettext("Theme"),
                {"walnut": gettext("Walnut"), "slate": gettext("Slate"), "sand": gettext("Sand")},
            ),
            SettingRow(
                "home_side",
                gettext("Home board (backgammon)"),
                {"right": pgettext("board side", "Right"), "left": pgettext("board side", "Left")},
            ),
            SettingRow(
                "bottom",
                gettext("At the bottom"),
                {
                    "mine": gettext("My colour"),
                    "white": gettext("White"),
                    "black": gettext("Black"),
                },
            ),
            SettingRow(
                "animation",
                gettext("Animation"),
                {
                    "slow": gettext("Slow"),
                    "normal": gettext("Normal"),
                    "fast": gettext("Fast"),
                    "instant": gettext("Instant"),
                },
            ),
            SettingRow("pip_counts", gettext("Pip counts")),
            SettingRow("point_numbers", gettext("Point numbers")),
        ],
    )


def get_play_group() -> SettingGroup:
    return SettingGroup(
        gettext("While playing"),
        [
            SettingRow(
                "click_mode",
                gettext("A click on a checker"),
                {
                    "by_level": gettext("By level"),
                    "select": gettext("Selects it"),
                    "one_click": gettext("Plays it"),
                },
                gettext(
                    "A click plays the higher die and a right click the lower. By level, it "
                    "selects at the lower levels."
                ),
            ),
            SettingRow(
                "auto_roll",
                gettext("Roll automatically for"),
                {
                    "nobody": pgettext("roll for", "Nobody"),
                    "computer": pgettext("roll for", "Computer"),
                    "human": pgettext("roll for", "Human"),
                    "both": pgettext("roll for", "Both"),
                },
                gettext("For a human, this rolls before they could double."),
            ),
            SettingRow(
                "automove",
                gettext("Automove"),
                None,
                gettext("A selected checker with one destination goes there at once."),
            ),
            SettingRow("auto_end_turn", gettext("End the turn automatically")),
            SettingRow("play_forced", gettext("Play forced turns")),
            SettingRow(
                "first_move",
                gettext("First move in backgammon"),
                {"opening_roll": gettext("Opening roll"), "white": gettext("White")},
            ),
        ],
    )


def get_analysis_group() -> SettingGroup:
    return SettingGroup(
        gettext("Tutor and analysis"),
        [
            SettingRow(
                "tutor",
                gettext("Tutor"),
                {
                    "by_level": gettext("At lower levels"),
                    "on": gettext("On"),
                    "off": gettext("Off"),
                },
            ),
            SettingRow(
                "tutor_threshold",
                gettext("The tutor stops"),
                {
                    "very_bad": gettext("Very bad plays"),
                    "bad": gettext("Bad plays too"),
                    "doubtful": gettext("Doubtful too"),
                },
            ),
            SettingRow(
                "analysis_view",
                gettext("Analysis shows"),
                {
                    "by_level": gettext("By level"),
                    "sentence": gettext("A sentence"),
                    "table": gettext("The full table"),
                },
            ),
            SettingRow(
                "analysis_level",
                gettext("Analysis level"),
                {"master": gettext("Master"), "grandmaster": gettext("Grandmaster")},
                gettext("Grandmaster is more exact, and several times slower."),
            ),
            SettingRow(
                "show_match_winning_chances",
                gettext("Match-winning chances"),
                None,
                gettext("In a match, these are shown instead of equity."),
            ),
            SettingRow(
                "background_analysis",
                gettext("Analyse in the background"),
                None,
                gettext("Finished and imported matches are analysed while the window is open."),
            ),
        ],
    )
