import textwrap

from freezegun import freeze_time

from gammon.application.exporter import export_match
from gammon.importing.importer import import_paths
from gammon.play import commands
from gammon.projections.history import list_matches
from gammon.rules.variants import NARDE
from tests.formats.test_sgf_files import UNUSUAL_GAME
from tests.helpers.matches import create_move, create_position, start_match


@freeze_time("2024-05-06 12:00")
def test_narde_transcript_uses_narde_terms(log):
    position = create_position({4: 1, 2: 1}, {9: 3, 6: 12}, variant=NARDE)
    match = start_match(log, position, names=("Оля", "Victor"), variant="narde", dice="typed")
    match.execute_command(commands.Roll((4, 2)))
    match.execute_command(create_move((4, 4), (2, 2)))
    assert export_match(log, match.id, "text") == textwrap.dedent(
        """\
        Long narde: Оля (White) against Victor (Black)
        Played without the cube
        Date: 2024-05-06
        Each play is numbered from its player's side, from 24 down to 1.

        Game 1 (Оля 0, Victor 0)
              Set-up position, with Оля on turn:
                Оля: 4 2
                Victor: 9(3) 6(12)
           1. Оля     4-2  4/off 2/off
              Оля wins 2 points (mars).

        Final score: Оля 2, Victor 0
        """
    )


def test_transcript_has_metadata_notes_and_cube_actions(log, tmp_path):
    (tmp_path / "match.sgf").write_text(UNUSUAL_GAME, encoding="utf-8")
    import_paths(log, [tmp_path / "match.sgf"])
    transcript = export_match(log, list_matches(log)[0].id, "text")
    lines = [" ".join(line.split()) for line in transcript.splitlines()]
    expected_lines = [
        *("Played with the Jacoby rule", "Event: Open ] 1", "Rating of Ann: 1650.5"),
        *("1. Ann 6-5 illegal play, leaving:", "Ann: 24(2) 13(5) 8(2) 6(4) 5(2)", "> Illegal"),
        *("2. Bob 6-5 24/13", "Ann doubles to 4", "Bob beavers to 8", "Ann takes"),
        *("3. Ann 2-1 not played", "Ann resigns. Bob wins 8 points (single game).", "> Over"),
    ]
    assert [line for line in lines if line in expected_lines] == expected_lines


def test_transcript_marks_unfinished_match(log):
    transcript = export_match(log, start_match(log, length=3).id, "text")
    assert "Match to 3 points" in transcript
    assert transcript.endswith("The game is unfinished.\n\nScore so far: Ann 0, Bob 0\n")
