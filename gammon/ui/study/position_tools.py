"""Saves, copies and exports the position displayed on a screen."""

import io
from typing import Callable, NamedTuple, Optional

from gammon.analysis.collections import SavedPosition, find_saved_positions
from gammon.application.saving import PositionDraft, create_draft
from gammon.files import write_bytes
from gammon.formats.position_ids import format_gnubg_id, format_xgid
from gammon.i18n import gettext
from gammon.rules.position_record import PositionRecord
from gammon.text.position_text import format_position_text
from gammon.ui.analysis_panel.panel import AnalysisPanel
from gammon.ui.board.export import render_scene
from gammon.ui.board.view import BoardView
from gammon.ui.scenes import create_board_theme
from gammon.ui.screen import Screen
from gammon.ui.study.save_form import SaveForm
from gammon.ui.widgets.menu_button import MenuAction


class PositionSource(NamedTuple):
    record: PositionRecord
    player_names: tuple[str, str]
    match_id: Optional[str] = None
    version: Optional[int] = None
    note: str = ""


class PositionTools:
    """Supplies menu items and keys to `screen`. `get_source` returns None without a position."""

    def __init__(
        self,
        screen: Screen,
        board: BoardView,
        get_source: Callable[[], Optional[PositionSource]],
        panel: Optional[AnalysisPanel] = None,
    ) -> None:
        self.form: Optional[SaveForm] = None
        self.on_saved: Callable[[SavedPosition], object] = lambda _: None
        self._screen, self._board, self._get_source, self._panel = screen, board, get_source, panel
        if panel:
            panel.menu.item_providers.append(lambda: self._get_share_actions()[:1])
        self.shortcuts: dict[str, Callable[[], object]] = {
            "Control-s": self.save_position,
            "Control-c": self.copy_xgid,
            "Control-C": self.copy_text,
        }

    def list_menu_items(self) -> list[MenuAction]:
        save_action = MenuAction(gettext("Save position"), self.save_position, key_hint="Ctrl+S")
        return [save_action, *self._get_share_actions()]

    def save_position(self) -> None:
        if source := self._get_source():
            source.record.validate()
            self.edit_draft(
                create_draft(self._screen.app.log, source.record, source.match_id, source.version)
            )

    def edit_draft(self, draft: PositionDraft) -> None:
        self.form = self.form or SaveForm(self._screen, self.on_saved)
        self.form.open_form(draft)

    def close_form(self) -> None:
        """Close the form, submitting it first if it is edited. Call when the screen is hidden."""
        if self.form and self.form.is_edited:
            self.form.submit_form()
        elif self.form:
            self.form.close_form()

    def copy_xgid(self) -> None:
        if source := self._get_source():
            self._screen.copy_position(source.record)

    def copy_gnubg_id(self) -> None:
        if source := self._get_source():
            confirmation_message = gettext("Copied the position as a GNUBG ID.")
            self._screen.copy_text(format_gnubg_id(source.record), confirmation_message)

    def copy_text(self) -> None:
        if not (source := self._get_source()):
            return
        record, study = source.record, self._panel.study if self._panel else None
        text = format_position_text(
            record,
            source.player_names,
            study.analysis if study else None,
            format_xgid(record) if record.position.variant.has_exchange_formats else "",
            study.subject.choice if study and study.subject else None,
            source.note
            or "\n".join(
                saved.note for saved in find_saved_positions(self._screen.app.log, record)
            ).strip(),
        )
        self._screen.copy_text(text, gettext("Copied the position as text."))

    def save_image(self) -> None:
        app, scene = self._screen.app, self._board.scene
        if scene and (path := self._screen.ask_save_path("position.png", ("PNG", "*.png"))):
            app.log.reject_overwrite(path)
            buffer = io.BytesIO()
            render_scene(scene, create_board_theme(app.settings)).save(buffer, "PNG")
            write_bytes(path, buffer.getvalue())
            app.show_message(gettext("Saved {path}.").format(path=path))

    def _get_share_actions(self) -> list[MenuAction]:
        source = self._get_source()
        actions = [
            MenuAction(gettext("Copy as text"), self.copy_text, key_hint="Ctrl+Shift+C"),
            MenuAction(gettext("Save the board as a picture"), self.save_image),
        ]
        if source and source.record.position.variant.has_exchange_formats:
            actions += [
                MenuAction(gettext("Copy XGID"), self.copy_xgid, key_hint="Ctrl+C"),
                MenuAction(gettext("Copy GNUBG ID"), self.copy_gnubg_id),
            ]
        return actions
