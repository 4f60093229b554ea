"""`gammon hint`, `analyse`, `mistakes` and `export --format html`."""

import random
from html.parser import HTMLParser

import pytest

from gammon.errors import GammonError
from gammon.formats.position_ids import format_xgid
from gammon.play.commands import AnswerDouble, Double
from gammon.rules.position_record import PositionRecord
from tests.helpers.analysis import (
    LOST_RACE,
    TRAILING_RACE,
    analyse_decisions,
    execute_commands,
    invoke_cli,
    invoke_json,
)
from tests.helpers.matches import (
    create_blundered_game,
    create_move,
    create_position,
    play_random_match,
    start_match,
)

OPENING_XGID = "XGID=-b----E-C---eE---c-e----B-:0:0:1:{dice}:0:0:0:0:10"
PROBABILITY_KEYS = {"win", "win_gammon", "win_backgammon", "lose_gammon", "lose_backgammon"}


def test_hint_sorts_plays_by_equity_and_creates_no_history(path):
    plays = invoke_json(path, "hint", OPENING_XGID.format(dice=31), "--depth", 1)["plays"]
    assert (plays[0]["move"], plays[0]["loss"], len(plays)) == ("8/5 6/5", 0, 5)
    for play, next_play in zip(plays, plays[1:]):
        assert play["equity"] >= next_play["equity"]
        assert next_play["loss"] == pytest.approx(plays[0]["equity"] - next_play["equity"])
        assert (play["depth"], set(play["probabilities"])) == (1, PROBABILITY_KEYS)
    assert "It makes the 5 point" in invoke_cli(path, "hint", OPENING_XGID.format(dice=31)).stdout
    assert not path.exists()


def test_hint_json_has_reasons_in_english(path, monkeypatch):
    monkeypatch.setenv("GAMMON_LANGUAGE", "ru")
    assert invoke_json(path, "hint", OPENING_XGID.format(dice=31))["reasons"][0] == {
        "kind": "makes_home_point",
        "text": "It makes the 5 point, for a stronger home board.",
    }
    assert invoke_json(path, "hint", OPENING_XGID.format(dice=31), "--plays", 1)["reasons"] == []
    xgid = format_xgid(PositionRecord(create_position({2: 1, 3: 1}, {1: 1}, owner="centre")))
    reasons = invoke_json(path, "hint", xgid)["reasons"]
    assert [reason["kind"] for reason in reasons] == ["checkers_left", "double_take"]


def test_hint_outputs_cube_action(path):
    xgid = format_xgid(PositionRecord(create_position({2: 1, 3: 1}, {1: 1}, owner="centre")))
    cube = invoke_json(path, "hint", xgid)["cube"]
    assert cube.pop("probabilities")["win"] == pytest.approx(25 / 36, abs=0.001)
    assert cube == pytest.approx(
        {
            "double": True,
            "take": True,
            "beaver": False,
            "no_double": 14 / 36,
            "double_take": 28 / 36,
            "double_pass": 1,
        },
        abs=0.001,
    )
    assert "Right action: Double, take" in invoke_cli(path, "hint", xgid).stdout
    take_decision = invoke_json(path, "hint", xgid.replace(":00:", ":D:"))["cube"]
    assert take_decision["probabilities"]["win"] == pytest.approx(11 / 36, abs=0.001)


def test_hint_names_a_beaver(path):
    xgid = format_xgid(PositionRecord(create_position(**TRAILING_RACE, allows_beavers=True)))
    assert invoke_json(path, "hint", xgid)["cube"]["beaver"] is True
    assert "Right action: No double, beaver" in invoke_cli(path, "hint", xgid).stdout
    assert "so beaver: redouble" in invoke_cli(path, "hint", xgid.replace(":00:", ":D:")).stdout


def test_hint_accepts_narde_position_as_json(path):
    position = '{"me": {"24": 15}, "opp": {"24": 15}, "dice": [6, 6]}'
    [play] = invoke_json(path, "hint", position, "--variant", "narde")["plays"]
    assert play["move"] == "24/18(2)"


def test_hint_on_live_position_excludes_decision_from_rating(log, path):
    match = start_match(log, create_position(dice=(3, 1)))
    invoke_cli(path, "hint", OPENING_XGID.format(dice=31))
    match.load_new_events()
    match.execute_command(create_move((8, 3), (6, 1), end_turn=True))
    ann = invoke_json(path, "analyse", match.id)["players"][0]
    assert (ann["decisions"], ann["excluded"], ann["rating"], ann["checker_pr"]) == (
        0,
        1,
        "unrated",
        None,
    )


def test_analyse_outputs_luck_mwc_only_for_match_play(log, path):
    money_game, match = (create_blundered_game(log, length=match_length) for match_length in (0, 1))
    assert invoke_json(path, "analyse", money_game.id)["players"][0]["luck_mwc"] is None
    report_json = invoke_json(path, "analyse", match.id)
    ann = report_json["players"][0]
    assert ann["luck_mwc"] == pytest.approx(ann["luck"] / 2) and ann["luck"] > 0.05
    assert ann["pr"] == pytest.approx((ann["checker_pr"] + ann["cube_pr"]) / 2)
    assert [(mistake["mark"], mistake["best"]) for mistake in report_json["mistakes"]] == [
        ("very bad", "8/5 6/5"),
        ("very bad", "play on"),
    ]
    assert "in match-winning chances" in invoke_cli(path, "analyse", match.id).stdout


@pytest.mark.parametrize("arguments", [[], ["abc", "--all"]])
def test_analyse_requires_either_match_id_or_all_option(path, arguments):
    assert "either the id of a match or --all" in invoke_cli(path, "analyse", *arguments).stderr


def test_mistakes_are_filtered_and_sorted_by_descending_loss(log, path):
    analyse_decisions(create_blundered_game(log))
    match = start_match(log, create_position(**LOST_RACE))
    analyse_decisions(execute_commands(match, Double(), AnswerDouble(False)))
    mistakes = invoke_json(path, "mistakes")
    losses = [mistake["loss"] for mistake in mistakes]
    assert losses == sorted(losses, reverse=True) and len(losses) == 4
    [refusal] = invoke_json(path, "mistakes", "--player", "bob")
    assert (refusal["match"], refusal["played"], refusal["best"]) == (match.id, "refuse", "take")
    [play] = invoke_json(path, "mistakes", "--kind", "checker")
    assert (play["game"], play["turn"], play["player"], play["played"]) == (1, 1, "Ann", "6/5 6/3")
    assert invoke_json(path, "hint", play["xgid"])["plays"][0]["move"] == play["best"]
    assert invoke_json(path, "mistakes", "--min-loss", losses[1]) == mistakes[:2]
    assert len(invoke_json(path, "mistakes", "--position-type", "race")) == 2
    assert "6/5 6/3" in invoke_cli(path, "mistakes").stdout
    with pytest.raises(GammonError, match="No player is called ' OR 1"):
        invoke_cli(path, "mistakes", "--player", "' OR 1")


def test_analyse_and_mistakes_support_narde(log, path):
    match = start_match(log, variant="narde", dice="typed", doubling=False)
    play_random_match(match, random.Random(1), double_probability=0)
    players = invoke_json(path, "analyse", match.id, "--depth", 0)["players"]
    assert all(player["checker_pr"] > 5 and player["cube_pr"] is None for player in players)
    mistakes = invoke_json(path, "mistakes")
    assert {mistake["xgid"] for mistake in mistakes} == {None}
    assert "head_play" in {mistake["position_type"] for mistake in mistakes}


class HtmlPageParser(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.tags, self.text_nodes = [], []
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, text):
        self.text_nodes.append(text)


def test_html_report_is_self_contained_and_escapes_user_input(log, path):
    names = ("<script>alert(1)</script>", '"><b>{Оля} &amp;')
    match = create_blundered_game(log, names=names, length=3)
    match.write_note(4, "</td><img src=x>")
    page = HtmlPageParser(invoke_cli(path, "export", match.id, "--format", "html").stdout)
    assert {*names, "</td><img src=x>", "8/5 6/5"} <= set(page.text_nodes)
    assert not {"script", "b", "img", "link"} & {tag for tag, _ in page.tags}
    anchors = {f"#{attributes['id']}" for _, attributes in page.tags if "id" in attributes}
    assert {attributes["href"] for _, attributes in page.tags if "href" in attributes} <= anchors
    css_classes = [
        attributes.get("class") for tag, attributes in page.tags if tag in ("svg", "circle")
    ]
    assert (
        css_classes.count("diagram"),
        css_classes.count("white"),
        css_classes.count("black"),
    ) == (2, 30, 30)
