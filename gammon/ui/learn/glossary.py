"""The Glossary screen: every term, in alphabetical order."""

import tkinter as tk
from functools import partial

from gammon.i18n import gettext
from gammon.lessons.reference_pages import HEADING_PREFIX
from gammon.text.glossary import search_glossary
from gammon.ui.context import AppContext, ScreenId
from gammon.ui.screen import Screen, create_right_frame, pack_horizontally
from gammon.ui.widgets.basic import Article, create_card
from gammon.ui.widgets.controls import Button, Entry

MAX_QUERY_LENGTH = 60


class GlossaryScreen(Screen):
    section = ScreenId.LEARN

    def __init__(self, app: AppContext) -> None:
        super().__init__(app)
        controls = create_right_frame(self.create_heading(gettext("Glossary")))
        self.search_entry = Entry(controls, gettext("Search"), 220, MAX_QUERY_LENGTH)
        self.search_entry.bind_key("<KeyRelease>", self._show_entries)
        show_lessons = partial(app.show_screen, ScreenId.LEARN)
        pack_horizontally(self.search_entry, Button(controls, gettext("Lessons"), show_lessons))
        card, content = create_card(self)
        card.pack(fill="both", expand=True)
        self.article = Article(content)
        self.article.pack(fill="both", expand=True)
        self.shortcuts = {"Escape": show_lessons}

    def get_initial_focus(self) -> tk.Misc:
        return self.article.text

    def on_show(self) -> None:
        self._show_entries()

    def _show_entries(self) -> None:
        entries = search_glossary(self.search_entry.value)
        text = "\n".join(f"{HEADING_PREFIX}{title}\n{definition}" for title, definition in entries)
        self.article.set_text(text or gettext("No term matches that search."))
