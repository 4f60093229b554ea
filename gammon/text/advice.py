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
)
from gammon.analysis.ratings import VERY_BAD_THRESHOLD, classify_error
from gammon.analysis.report import PlayerReport
from gammon.analysis.tutor import Blunder
from gammon.i18n import format_number, gettext
from gammon.rules.notation import format_play
from gammon.rules.players import BLACK, WHITE
from gammon.text.analysis_names import format_choice, format_percentage, round_result_value
from gammon.text.cube_reasons import explain_answer, explain_double
from gammon.text.reasons import format_reasons, list_reason_terms


def explain_position(
    analysis: PositionAnalysis, is_doubled: bool = False, use_plain_language: bool = False
) -> str:
    """Describe the best choice in `analysis`; if `is_doubled`, the best response to the double."""
    if isinstance(analysis, CubeAnalysis) and not is_doubled:
        return explain_double(analysis, use_plain_language)
    if isinstance(analysis, CubeAnalysis):
        beaver_advice = gettext("Better still, beaver: redouble at once and keep the cube.")
        return _join_sentences(
            explain_answer(analysis, use_plain_language),
            beaver_advice if analysis.cube.should_beaver else "",
        )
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
    if use_plain_language:
        template = gettext("The best play is {play}.")
    elif (
        other_plays[0].loss < NEGLIGIBLE_EQUITY
    ):  # no reasons, because their "It" would be ambiguous
        return gettext("{play} and {other_play} are about equally good.").format(**play_texts)
    else:
        template = gettext("{play} is best, ahead of {other_play}.")
    return _join_sentences(
        template.format(**play_texts),
        format_reasons(other_plays[0].reasons, analysis.position.variant, use_plain_language),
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
    reasons = find_chosen_play(analysis, choice).reasons
    return _join_sentences(
        first_sentence,
        gettext("There is a better play."),
        format_reasons(reasons, analysis.position.variant, use_plain_language),
    )


def list_glossary_terms(
    analysis: PositionAnalysis, choice: Optional[Choice] = None, use_plain_language: bool = False
) -> list[str]:
    """Return the term ids in the explanation of `choice`, or of the position if it is None."""
    if isinstance(analysis, CubeAnalysis):
        return ["cube"] if use_plain_language else ["cube", "equity"]
    is_play = choice is not None and choice.action == "play"
    plays = [find_chosen_play(analysis, choice)] if choice and is_play else analysis.plays[1:2]
    reasons = [reason for play in plays for reason in play.reasons]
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
            best=format_choice(best_choice), loss=format_number(loss, ".3f")
        )
    if isinstance(analysis, PlayAnalysis) and is_play:
        reasons = find_chosen_play(analysis, choice).reasons
        return _join_sentences(
            verdict, format_reasons(reasons, analysis.position.variant, use_plain_language)
        )
    if isinstance(analysis, CubeAnalysis) and choice.kind in ("double", "take"):
        return _join_sentences(
            verdict, explain_position(analysis, choice.kind == "take", use_plain_language)
        )
    return verdict


def _get_verdict_template(loss: float, use_plain_language: bool) -> str:
    plain_template, template = {
        None: (
            gettext("Good, and close to the best: {best}."),
            gettext("Close to the best, {best} (-{loss})."),
        ),
        "doubtful": (
            gettext("A small mistake. Better: {best}."),
            gettext("Doubtful (-{loss}). Better: {best}."),
        ),
        "bad": (gettext("A mistake. Better: {best}."), gettext("Bad (-{loss}). Better: {best}.")),
        "very_bad": (
            gettext("A serious mistake. Better: {best}."),
            gettext("Very bad (-{loss}). Better: {best}."),
        ),
    }[classify_error(loss)]
    return plain_template if use_plain_language else template


def _join_sentences(*sentences: str) -> str:
    return " ".join(filter(None, sentences))
