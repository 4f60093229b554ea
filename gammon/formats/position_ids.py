"""Backgammon positions as XGID and GNUBG ID. White is their bottom player, X."""

import base64
import re
from typing import Optional

from gammon.errors import GammonError
from gammon.i18n import gettext
from gammon.rules.board import Board, Dice, create_board, orient_board
from gammon.rules.movement import BAR, OPPONENT
from gammon.rules.players import BLACK, WHITE
from gammon.rules.position import MAX_CUBE_VALUE, Owner, Position, ScoringContext
from gammon.rules.position_record import PositionRecord
from gammon.rules.variants import BACKGAMMON, Variant

_XGID_PATTERN = re.compile(
    r"(?<![-\w])(?P<checkers>[-a-oA-O]{26}):(?P<cube>\d\d?):(?P<owner>-1|0|1):(?P<turn>-1|1)"
    r":(?P<dice>00|[1-6]{2}|[DBR]):(?P<white>\d{1,5}):(?P<black>\d{1,5}):(?P<rules>[0-3])"
    r":(?P<length>\d{1,5})(?::(?P<cube_limit>\d\d?))?(?!:?\d)"
)
_XGID_LABEL_PATTERN = re.compile(r"(?i)XGID\s*=")
_XGID_OWNERS: dict[int, Owner] = {1: "me", 0: "centre", -1: "opp"}
# Bits of the XGID's rule field. The first means Crawford in a match and Jacoby otherwise.
_CRAWFORD_OR_JACOBY_BIT, _BEAVERS_BIT = 1, 2
_NO_LIMIT_EXPONENT = 10  # XG's default, which stands for no cube limit

_BASE64 = "[A-Za-z0-9+/]"
_POSITION_ID = rf"(?<!{_BASE64})(?P<position>{_BASE64}{{14}})(?!{_BASE64})"
_MATCH_ID = rf"(?P<match>{_BASE64}{{12}})(?!{_BASE64})"
_GNUBG_LABEL = r"(?i:(?:GNU ?BG|Position) ?ID)\s*(?:[:=]\s*)?"
# Any 14-letter word is valid base64, so a position id needs a label, a match id or no other text.
_GNUBG_ID_PATTERNS = tuple(
    re.compile(pattern)
    for pattern in (
        rf"{_GNUBG_LABEL}{_POSITION_ID}(?:[ \t]*:[ \t]*{_MATCH_ID})?",
        rf"{_POSITION_ID}:{_MATCH_ID}",
        rf"\A{_POSITION_ID}(?:\s*:\s*|\s+){_MATCH_ID}\Z",
        rf"\A{_POSITION_ID}(?=\Z|\s+(?i:Match ?ID))",
    )
)
_MATCH_ID_PATTERN = re.compile(rf"(?i:Match ?ID)\s*[:=]\s*(?:{_MATCH_ID})?")
_UNLABELLED_MATCH_ID_PATTERN = re.compile(rf"\s+{_MATCH_ID}\Z")
# The fields of a match id, with their widths in bits. Its player 1 is White.
_MATCH_FIELD_WIDTHS = dict(
    cube=4, owner=2, on_roll=1, crawford=1, state=3, to_act=1, doubled=1, resigned=2
) | dict(die1=3, die2=3, length=15, black=15, white=15, no_jacoby=1)
_GNUBG_OWNERS: dict[int, Owner] = {1: "me", 3: "centre", 0: "opp"}
_GNUBG_STATE_PLAYING = 1


def parse_position_id(text: str, variant: Variant = BACKGAMMON) -> PositionRecord:
    """Parse the first XGID in `text`, or else its first GNUBG ID. Other text is ignored.

    Neither id encodes the variant: `variant` is used if it has ids, and backgammon otherwise.
    """
    variant = variant if variant.has_exchange_formats else BACKGAMMON
    if xgid := _XGID_PATTERN.search(text):
        record = _decode_xgid(xgid, variant)
    elif _XGID_LABEL_PATTERN.search(text):
        raise GammonError(gettext("That XGID is incomplete or mistyped."))
    else:
        record = _decode_gnubg_id(*_find_gnubg_id(text.strip()), variant)
    if not variant.allows_cube:
        record = _remove_cube(record)
    record.position.validate()
    return record


def format_xgid(record: PositionRecord) -> str:
    _require_exchange_formats(record)
    _, board, dice, scoring_context = record.white_position
    rule_flag = scoring_context.crawford if scoring_context.length else scoring_context.jacoby
    fields = (
        scoring_context.cube.bit_length() - 1,
        _encode_owner(_XGID_OWNERS, scoring_context),
        1 if record.side == WHITE else -1,
        "D" if record.is_doubled else "".join(map(str, dice or (0, 0))),
        *scoring_context.score,
        _CRAWFORD_OR_JACOBY_BIT * rule_flag | _BEAVERS_BIT * scoring_context.allows_beavers,
        scoring_context.length,
        _encode_cube_limit(record.position),
    )
    return f"XGID={format_xgid_board(board)}:{':'.join(map(str, fields))}"


def format_xgid_board(white_board: Board) -> str:
    white_counts, black_counts = [0, *white_board[1:OPPONENT]], [*white_board[:OPPONENT:-1], 0]
    return "".join(
        chr(64 + white_count) if white_count else chr(96 + black_count) if black_count else "-"
        for white_count, black_count in zip(white_counts, black_counts)
    )


def parse_xgid_board(text: str) -> Board:
    """Parse the 26 letters of `text` to a board in White's orientation."""
    letters = list(enumerate(text))
    return create_board(
        {index: ord(letter) - 64 for index, letter in letters if letter.isupper()},
        {BAR - index: ord(letter) - 96 for index, letter in letters if letter.islower()},
    )


def format_gnubg_id(record: PositionRecord) -> str:
    _require_exchange_formats(record)
    _, _, dice, scoring_context = record.white_position
    board = record.position.board
    position_bits = "".join(
        "1" * checker_count + "0" for checker_count in board[OPPONENT + 1 :] + board[1:OPPONENT]
    )
    on_roll = int(record.side == WHITE)
    fields = dict(
        cube=scoring_context.cube.bit_length() - 1,
        owner=_encode_owner(_GNUBG_OWNERS, scoring_context),
        on_roll=on_roll,
        crawford=scoring_context.crawford,
        state=_GNUBG_STATE_PLAYING,
        to_act=on_roll ^ record.is_doubled,
        doubled=record.is_doubled,
        resigned=0,
        die1=max(dice or (0, 0)),
        die2=min(dice or (0, 0)),
        length=scoring_context.length,
        black=scoring_context.score[BLACK],
        white=scoring_context.score[WHITE],
        no_jacoby=not scoring_context.jacoby,
    )
    match_bits = "".join(
        f"{fields[name]:0{width}b}"[::-1][:width] for name, width in _MATCH_FIELD_WIDTHS.items()
    )
    return f"{_encode_bits(position_bits, 10)}:{_encode_bits(match_bits, 9)}"


def _remove_cube(record: PositionRecord) -> PositionRecord:
    """A cube above 1 is left for `validate` to reject."""
    cube, _, length, score, *_ = record.position.scoring_context
    position = record.position._replace(scoring_context=ScoringContext(cube, None, length, score))
    return PositionRecord(position, record.side)


def _encode_cube_limit(position: Position) -> int:
    cube_limit = position.scoring_context.cube_limit if position.variant.allows_cube else 1
    return min(cube_limit.bit_length() - 1, _NO_LIMIT_EXPONENT)


def _decode_cube_limit(fields: re.Match[str]) -> int:
    """A limit that the cube has passed is ignored."""
    exponent = int(fields["cube_limit"] or _NO_LIMIT_EXPONENT)
    return 1 << exponent if int(fields["cube"]) <= exponent < _NO_LIMIT_EXPONENT else MAX_CUBE_VALUE


def _require_exchange_formats(record: PositionRecord) -> None:
    if not record.position.variant.has_exchange_formats:
        raise GammonError(
            gettext("{variant} has no position ids.").format(
                variant=gettext(record.position.variant.title)
            )
        )


def _encode_owner(owners: dict[int, Owner], scoring_context: ScoringContext) -> int:
    return next(
        code for code, owner in owners.items() if owner == (scoring_context.owner or "centre")
    )


def _decode_xgid(fields: re.Match[str], variant: Variant) -> PositionRecord:
    dice_field, rule_bits = fields["dice"], int(fields["rules"])
    if dice_field in ("B", "R"):
        raise GammonError(
            gettext("That XGID is in the middle of a beaver; copy it before or after the answer.")
        )
    board = parse_xgid_board(fields["checkers"])
    scoring_context = _build_scoring_context(
        int(fields["cube"]),
        _XGID_OWNERS[int(fields["owner"])],
        int(fields["length"]),
        (int(fields["white"]), int(fields["black"])),
        crawford=bool(rule_bits & _CRAWFORD_OR_JACOBY_BIT),
        jacoby=bool(rule_bits & _CRAWFORD_OR_JACOBY_BIT),
    )._replace(allows_beavers=bool(rule_bits & _BEAVERS_BIT), cube_limit=_decode_cube_limit(fields))
    dice = None if dice_field in ("00", "D") else (int(dice_field[0]), int(dice_field[1]))
    side = WHITE if fields["turn"] == "1" else BLACK
    white_position = Position(variant, board, dice, scoring_context)
    return PositionRecord.create_from_white(white_position, side, dice_field == "D")


def _find_gnubg_id(text: str) -> tuple[str, Optional[str]]:
    """Return the position id in `text`, and the match id if there is one."""
    position_match = next(
        filter(None, (pattern.search(text) for pattern in _GNUBG_ID_PATTERNS)), None
    )
    if not position_match:
        raise GammonError(gettext("That is neither an XGID nor a GNUBG ID."))
    if match_id := position_match.groupdict().get("match"):
        return position_match["position"], match_id
    match_id_match = _MATCH_ID_PATTERN.search(text) or _UNLABELLED_MATCH_ID_PATTERN.match(
        text, position_match.end()
    )
    if (match_id_match and not match_id_match["match"]) or text.startswith(
        ":", position_match.end()
    ):
        raise GammonError(gettext("That match ID is incomplete or mistyped."))
    return position_match["position"], match_id_match["match"] if match_id_match else None


def _decode_gnubg_id(position_id: str, match_id: Optional[str], variant: Variant) -> PositionRecord:
    checker_counts = [len(run) for run in _decode_bits(position_id).split("0")]
    board = create_board(
        *(
            dict(enumerate(side_counts, 1))
            for side_counts in (checker_counts[25:50], checker_counts[:25])
        )
    )
    if not match_id:
        return PositionRecord(Position(variant, board, None, ScoringContext(owner="centre")))
    bits, fields = _decode_bits(match_id), {}
    for name, width in _MATCH_FIELD_WIDTHS.items():
        fields[name], bits = int(bits[:width][::-1], 2), bits[width:]
    scoring_context = _build_scoring_context(
        fields["cube"],
        _GNUBG_OWNERS.get(fields["owner"], "centre"),
        fields["length"],
        (fields["white"], fields["black"]),
        crawford=bool(fields["crawford"]),
        jacoby=not fields["no_jacoby"],
    )
    dice: Optional[Dice] = (fields["die1"], fields["die2"]) if fields["die1"] else None
    side = WHITE if fields["on_roll"] else BLACK
    white_position = Position(variant, orient_board(side, board), dice, scoring_context)
    return PositionRecord.create_from_white(
        white_position, side, bool(fields["doubled"]) and not dice
    )


def _build_scoring_context(
    cube_exponent: int,
    owner: Owner,
    match_length: int,
    score: tuple[int, int],
    crawford: bool,
    jacoby: bool,
) -> ScoringContext:
    """Build a context, dropping the `crawford` and `jacoby` flags where they cannot apply."""
    crawford = crawford and match_length - 1 in score
    return ScoringContext(
        1 << cube_exponent, owner, match_length, score, crawford, jacoby and not match_length
    )


def _encode_bits(bits: str, byte_count: int) -> str:
    """Encode as unpadded base64; `bits` starts with the lowest bit of the first byte."""
    return base64.b64encode(int(bits[::-1], 2).to_bytes(byte_count, "little")).decode().rstrip("=")


def _decode_bits(text: str) -> str:
    return "".join(f"{byte:08b}"[::-1] for byte in base64.b64decode(text + "=="))
