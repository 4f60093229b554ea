"""The settings and their defaults. The log stores each change by name, so a new field is free."""

from typing import Literal, Optional

from pydantic import StrictBool

from gammon.events.base import Label, Length, Model, Side, Stake, Text
from gammon.events.match_config import FirstMove, TimeControl
from gammon.rules.players import WHITE, Level, Style
from gammon.rules.variants import VariantName


class NewGameChoices(Model):
    """The fields of New game. Hidden ones keep their values, for when they apply again."""

    variant: VariantName = "backgammon"
    is_against_computer: StrictBool = True
    level: Level = "casual"
    play_out_level: Level = "master"
    style: Optional[Style] = None  # None: by the level
    player_name: Text = ""
    friend_name: Text = ""
    side: Side = WHITE
    length: Length = 0
    stake: Stake = 1
    dice: Literal["app", "typed"] = "app"
    clock: Literal["none", "tournament", "speed", "custom"] = "none"
    custom_clock: TimeControl = TimeControl(delay_seconds=10, bank_seconds=300)
    cube: Optional[StrictBool] = None  # None: by the variant and the level
    sport_rules: StrictBool = False
    jacoby: StrictBool = False
    beavers: StrictBool = False


class Settings(Model):
    home_side: Literal["right", "left"] = "right"
    bottom: Literal["mine", "white", "black"] = "mine"
    animation: Literal["slow", "normal", "fast", "instant"] = "normal"
    auto_roll: Literal["nobody", "computer", "human", "both"] = "computer"
    automove: StrictBool = False
    auto_end_turn: StrictBool = False
    play_forced: StrictBool = False
    first_move: FirstMove = "opening_roll"
    tutor: Literal["by_level", "on", "off"] = "by_level"
    pip_counts: StrictBool = True
    point_numbers: StrictBool = True
    appearance: Literal["dark", "light"] = "dark"
    scale: Literal[100, 125, 150, 175, 200] = 100
    language: Label = "system"
    sound: StrictBool = True
    board_theme: Literal["walnut", "slate", "sand"] = "walnut"
    click_mode: Literal["by_level", "select", "one_click"] = "by_level"
    analysis_view: Literal["by_level", "sentence", "table"] = "by_level"
    analysis_level: Literal["master", "grandmaster"] = "master"
    tutor_threshold: Literal["doubtful", "bad", "very_bad"] = "very_bad"
    show_match_winning_chances: StrictBool = False
    background_analysis: StrictBool = True
    watched_directory: Text = ""
    new_game: Optional[NewGameChoices] = None  # as it was last left
