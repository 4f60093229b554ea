"""The settings and their defaults. The log stores each change by name, so a new field is free."""

from typing import Literal

from pydantic import StrictBool

from gammon.events.base import Label, Model, Text
from gammon.events.match_config import DiceSource, FirstMove


class Settings(Model):
    home_side: Literal["right", "left"] = "right"
    bottom: Literal["mine", "white", "black"] = "mine"
    animation: Literal["slow", "normal", "fast", "instant"] = "normal"
    auto_roll: Literal["nobody", "computer", "human", "both"] = "computer"
    doubling: StrictBool = True
    automove: StrictBool = False
    auto_end_turn: StrictBool = False
    play_forced: StrictBool = False
    first_move: FirstMove = "opening_roll"
    dice: DiceSource = "app"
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
