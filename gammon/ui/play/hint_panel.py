"""The analysis panel, showing a hint. Importing it is slow, so Play does so on the first hint."""

from typing import Optional

from gammon.analysis.tutor import BEGINNER_LEVELS
from gammon.application.hints import Hint
from gammon.application.position_study import StudySubject
from gammon.events.match_config import MatchConfig
from gammon.i18n import gettext
from gammon.ui.analysis_panel.panel import AnalysisPanel
from gammon.ui.prompts import PlayerNames


class HintPanel(AnalysisPanel):
    def show_hint(self, hint: Optional[Hint], config: MatchConfig, names: PlayerNames) -> None:
        self.player_names = names
        self.set_level(config.computer_level or BEGINNER_LEVELS[0])  # friends get a sentence too
        if not hint:
            self.clear_analysis()
        elif hint.analysis:
            subject = StudySubject(hint.record, partial_turn=hint.partial_turn)
            self.show_analysis(subject, hint.analysis)
        else:
            self.show_message(gettext("Thinking..."))
