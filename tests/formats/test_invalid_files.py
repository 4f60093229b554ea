"""Text files that are damaged, too large or in a format without a reader."""

import random
import re

import pytest

from gammon.application.exporter import export_match
from gammon.application.maintenance import find_integrity_errors
from gammon.errors import GammonError
from gammon.importing import loading
from tests.helpers.importing import PLAIN, format_game
from tests.helpers.matches import mutate_text

XGID = "XGID=-b----E-C---eE---c-e----B-:0:0:1:31:0:0:0:0:10"
INVALID_CONTENTS = {
    "line 1: this is not a match file": "Dear diary",
    "the file is empty": "",
    "line 5: there is no checker on point 23": PLAIN.replace("24/18", "23/17"),
    "line 5: there is no point 99": PLAIN.replace("24/18", "24/99"),
    "line 5: cannot read `24-18`": PLAIN.replace("24/18", "24-18"),
    "line 5: the play of 4-1 is missing": PLAIN.replace("13/9 24/23", "???"),
    "line 12: expected names and scores": PLAIN.replace("Ann : 2", "Ann"),
    "line 5: cannot read `11/11": PLAIN.replace("24/18", "11/" * 200 + "x"),
    "line 5: the file ends in the middle of a play": PLAIN[: PLAIN.index(" 24/23")],
    "line 12: the game has no line of names": PLAIN[: PLAIN.index("Ann : 2")].replace(
        "\n\n", "\n\n\n", 1
    ),
    "the game is over the limit of 5000 actions": format_game(*["1) 21:   21:"] * 2501),
    "too many illegal plays": format_game(*["1) 21: Cannot Move   21: Cannot Move"] * 99),
    "at most 64 points": PLAIN.replace("5 point m", "65 point m"),
    "line 20: there is no checker": PLAIN + PLAIN.replace("24/18", "23/17"),
    "over the limit of 10 MB": PLAIN + " " * loading.MAX_FILE_SIZE,
    "line 1: it comes from a newer": '{"gammon": 99, "match": "a", "players": ["A", "B"]}',
    "BGBlitz": '{"format":"BGF","version":"1.0"}',
    "OpenGammon .ogxm": "OGXM\2\0\0\0",
    "Jellyfish .pos": "~\0\0\0\0\0\1\0",
    "line 4: cannot read `-b--`": format_game("; Set Pos=-b--", "1) 31: 8/5 6/5"),
    "line 2: That XGID is incomplete": f"{XGID}\n{XGID[:20]}",
    "over 10000 positions": f"{XGID}\n" * 10_001,
}


@pytest.mark.parametrize("cause", INVALID_CONTENTS)
def test_import_error_includes_file_name_and_cause(import_record, cause):
    with pytest.raises(GammonError, match=rf"\.any: .*{cause}"):
        import_record(INVALID_CONTENTS[cause])


@pytest.mark.parametrize("format_name", ["mat", "jsonl"])
def test_mutated_file_import_is_atomic(import_record, format_name):
    record, rng, rejected_count = import_record(PLAIN), random.Random(4), 0
    text = export_match(record.source.log, record.gammon_id, format_name)
    # Whether a mutated time is valid depends on its digits, so they must not come from the clock.
    text = re.sub(r'"time":"[^"]*"', '"time":"2022-06-30T18:00:00.000Z"', text)
    for _ in range(400):
        try:
            imported_record = import_record(mutate_text(text, rng))
        except GammonError:
            rejected_count += 1
        else:
            assert list(find_integrity_errors(imported_record.source.log)) == []
    assert 0 < rejected_count < 400
