"""Formats the sentences of hints, the tutor and reviews."""

from typing import Optional

from gammon.analysis.choices import (
    NEGLIGIBLE_EQUITY,
    compute_loss,
    find_chosen_play,
    get_best_choice,
)
from gammon.analysis.models import (
    Choice,
    CubeAnalysis,
    DecisionAnalysis,
    PlayAnalysis,
    PositionAnalysis,
    RankedPlay,
)
from gammon.analysis.ratings import VERY_BAD_THRESHOLD, classify_error
from gammon.analysis.reasons.plays import compare_plays
from gammon.analysis.report import PlayerReport
from gammon.analysis.tutor import Blunder
from gammon.i18n import format_number, gettext
from gammon.rules.notation import format_play
from gammon.rules.players import BLACK, WHITE
from gammon.text.analysis_names import format_choice, format_percentage, round_result_value
from gammon.text.cube_reasons import explain_cube
from gammon.text.reasons import list_reason_sentences, list_reason_terms


def explain_position(
    analysis: PositionAnalysis, is_doubled: bool = False, use_plain_language: bool = False
) -> str:
    """Describe the best choice in `analysis`; if `is_doubled`, the best response to the double."""
    if isinstance(analysis, CubeAnalysis):
        return explain_cube(analysis, is_doubled, use_plain_language)
    best_play, *other_plays = analysis.plays
    if not best_play.steps:
        return gettext("There is nothing to play.")
    if analysis.legal_play_count == 1:
        return gettext("The only play is {play}.").format(play=format_play(best_play.steps))
    if not other_plays:
        return gettext("The best play is {play}.").format(play=format_play(best_play.steps))
    play_texts = {
        "play": format_play(best_play.steps),
        "other_play": format_play(other_plays[0].steps),
    }
    if other_plays[0].loss < NEGLIGIBLE_EQUITY:
        if use_plain_language:
            return gettext("The best play is {play}.").format(**play_texts)
        return gettext("{play} and {other_play} are about equally good.").format(**play_texts)
    return _join_sentences(
        gettext("{play} is best, ahead of {other_play}.").format(**play_texts),
        _explain_play(analysis, other_plays[0], use_plain_language),
    )


def explain_choice(
    analysis: PositionAnalysis, choice: Choice, use_plain_language: bool = False
) -> str:
    """Compare `choice` with the best choice in `analysis`."""
    best_choice = get_best_choice(analysis, choice.kind == "take")
    return _explain_loss(
        choice, best_choice, compute_loss(analysis, choice), analysis, use_plain_language
    )


def explain_decision(decision: DecisionAnalysis, use_plain_language: bool = False) -> str:
    if decision.choice.action == "unplayed":
        return gettext("No legal play was made with this roll, so only its luck counts.")
    if not decision.is_on_main_line:
        template = gettext(
            "This first attempt, {choice}, was taken back, but it counts in the rating."
        )
    elif not decision.is_rated:
        template = gettext("It is not rated, because help or an earlier attempt came first.")
    else:
        template = ""
    return _join_sentences(
        _explain_loss(
            decision.choice, decision.best, decision.loss, decision.analysis, use_plain_language
        ),
        template.format(choice=format_choice(decision.choice)),
    )


def explain_blunder(blunder: Blunder, use_plain_language: bool = False) -> str:
    """Describe `blunder` without revealing the best play."""
    analysis, choice, loss = blunder
    if not use_plain_language:
        first_sentence = gettext("That gives up {loss} of a point.").format(
            loss=format_number(loss, ".2f")
        )
    elif loss >= VERY_BAD_THRESHOLD:
        first_sentence = gettext("That would be a serious mistake.")
    else:
        first_sentence = gettext("You can do better than that.")
    if isinstance(analysis, CubeAnalysis):
        return _join_sentences(
            first_sentence, explain_position(analysis, choice.kind == "take", use_plain_language)
        )
    reasons = compare_plays(analysis.position, analysis.best, find_chosen_play(analysis, choice))
    return _join_sentences(
        first_sentence,
        gettext("There is a better play."),
        *list_reason_sentences(reasons, analysis.position.variant, None, use_plain_language),
    )


def list_glossary_terms(
    analysis: PositionAnalysis, choice: Optional[Choice] = None, use_plain_language: bool = False
) -> list[str]:
    """Return the term ids in the explanation of `choice`, or of the position if it is None."""
    if isinstance(analysis, CubeAnalysis):
        return ["cube"] if use_plain_language else ["cube", "take_point", "pip"]
    is_play = choice is not None and choice.action == "play"
    plays = [find_chosen_play(analysis, choice)] if choice and is_play else analysis.plays[1:2]
    reasons = [
        reason for play in plays for reason in compare_plays(analysis.position, analysis.best, play)
    ]
    return list_reason_terms(reasons, analysis.position.variant, use_plain_language)


def format_luck_summary(players: tuple[PlayerReport, PlayerReport], names: tuple[str, str]) -> str:
    """Attribute the result to luck and skill: in MWC for a match, in points for money play."""
    is_match = players[WHITE].is_match
    (white_luck, white_loss), (black_luck, black_loss) = (
        (round_result_value(value, is_match) for value in (player.luck, player.loss))
        for player in players
    )
    luck_advantage, skill_advantage = white_luck - black_luck, black_loss - white_loss
    if not luck_advantage and not skill_advantage:
        return gettext("Neither the dice nor the play has favoured anyone.")
    if is_match:
        template = gettext(
            "The dice gave {luckier} {luck} in match-winning chances and better play gave "
            "{stronger} {skill}, so this was {luck_share} dice and {skill_share} play."
        )
    else:
        template = gettext(
            "The dice gave {luckier} {luck} points and better play gave {stronger} {skill}, "
            "so this was {luck_share} dice and {skill_share} play."
        )
    luck_percentage = round(
        100 * abs(luck_advantage) / (abs(luck_advantage) + abs(skill_advantage))
    )
    luck_text, skill_text = (
        format_percentage(abs(advantage)) if is_match else format_number(abs(advantage), ".2f")
        for advantage in (luck_advantage, skill_advantage)
    )
    return template.format(
        luckier=names[WHITE if luck_advantage >= 0 else BLACK],
        stronger=names[WHITE if skill_advantage >= 0 else BLACK],
        luck=luck_text,
        skill=skill_text,
        luck_share=f"{luck_percentage}%",
        skill_share=f"{100 - luck_percentage}%",
    )


def _explain_loss(
    choice: Choice,
    best_choice: Choice,
    loss: float,
    analysis: Optional[PositionAnalysis],
    use_plain_language: bool,
) -> str:
    is_play = choice.kind == "play"
    if is_play and isinstance(analysis, PlayAnalysis) and analysis.legal_play_count == 1:
        return gettext("There was no choice.")
    if loss < NEGLIGIBLE_EQUITY:
        verdict = gettext("The best play.") if is_play else gettext("The right decision.")
    else:
        verdict = _get_verdict_template(loss, use_plain_language).format(
            loss=format_number(loss, ".3f")
        )
        choice_texts = {"best": format_choice(best_choice), "played": format_choice(choice)}
        if isinstance(analysis, PlayAnalysis) and is_play:
            return _join_sentences(
                verdict,
                gettext("{best} is better than {played}.").format(**choice_texts),
                _explain_play(analysis, find_chosen_play(analysis, choice), use_plain_language),
            )
        verdict = _join_sentences(verdict, gettext("Better: {best}.").format(**choice_texts))
    if isinstance(analysis, CubeAnalysis) and choice.kind in ("double", "take"):
        return _join_sentences(
            verdict, explain_position(analysis, choice.kind == "take", use_plain_language)
        )
    return verdict


def _explain_play(analysis: PlayAnalysis, play: RankedPlay, use_plain_language: bool) -> str:
    """Return why the best play of `analysis` is better than `play`."""
    reasons = compare_plays(analysis.position, analysis.best, play)
    return _join_sentences(
        *list_reason_sentences(
            reasons, analysis.position.variant, format_play(play.steps), use_plain_language
        )
    )


def _get_verdict_template(loss: float, use_plain_language: bool) -> str:
    plain_template, template = {
        None: (
            gettext("Good, and close to the best."),
            gettext("Close to the best (-{loss})."),
        ),
        "doubtful": (
            gettext("A small mistake."),
            gettext("Doubtful (-{loss})."),
        ),
        "bad": (gettext("A mistake."), gettext("Bad (-{loss}).")),
        "very_bad": (
            gettext("A serious mistake."),
            gettext("Very bad (-{loss})."),
        ),
    }[classify_error(loss)]
    return plain_template if use_plain_language else template


def _join_sentences(*sentences: str) -> str:
    return " ".join(filter(None, sentences))
