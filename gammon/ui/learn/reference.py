"""The Reference screen: the rules, the tables of match scores and the glossary."""

import tkinter as tk
from functools import partial
from typing import Literal

from gammon.i18n import gettext
from gammon.lessons.reference_pages import HEADING_PREFIX, load_reference
from gammon.rules.variants import BACKGAMMON, Variant
from gammon.text.glossary import search_glossary
from gammon.ui.context import AppContext, ScreenId
from gammon.ui.learn.score_tables import ScoreTables
from gammon.ui.screen import Screen, create_right_frame, pack_horizontally
from gammon.ui.theme import scale_pixels
from gammon.ui.widgets.basic import Article, Label, create_card, set_visible
from gammon.ui.widgets.controls import Button, SearchEntry, SegmentedButton

ReferencePage = Literal["rules", "scores", "glossary"]


def get_page_titles() -> dict[ReferencePage, str]:
    return {
        "rules": gettext("The rules"),
        "scores": gettext("Match equities"),
        "glossary": gettext("Glossary"),
    }


class ReferenceScreen(Screen):
    section = ScreenId.LEARN

    def __init__(self, app: AppContext) -> None:
        super().__init__(app)
        self._variant = BACKGAMMON
        heading = self.create_heading(gettext("Reference"))
        controls = create_right_frame(heading)
        self._variant_label = Label(heading, muted=True)
        self._variant_label.pack(side="left", padx=scale_pixels(12), pady=(scale_pixels(6), 0))
        self._page_selector: SegmentedButton[ReferencePage] = SegmentedButton(
            controls, get_page_titles(), "rules", self.on_show
        )
        show_learn = partial(app.show_screen, ScreenId.LEARN)
        pack_horizontally(self._page_selector)
        Button(controls, gettext("Back"), show_learn).pack(padx=(scale_pixels(16), 0))
        card, content = create_card(self)
        card.pack(fill="both", expand=True)
        self.search_entry = SearchEntry(content, gettext("Search"), self.on_show, 260)
        self.article = Article(content)
        self.score_tables = ScoreTables(content)
        self.search_entry.grid(row=0, sticky="w", padx=scale_pixels(6), pady=(0, scale_pixels(6)))
        for page in (self.article, self.score_tables):
            page.grid(row=1, sticky="nsew")
        content.columnconfigure(0, weight=1)
        content.rowconfigure(1, weight=1)
        self.shortcuts = {"Escape": show_learn}

    def set_arguments(self, page: ReferencePage, variant: Variant = BACKGAMMON) -> None:
        self._page_selector.set_value(page)
        self._variant = variant

    def get_initial_focus(self) -> tk.Misc:
        is_scores = self._page_selector.value == "scores"
        return self.score_tables.heat_map if is_scores else self.article.text

    def on_show(self) -> None:
        page = self._page_selector.value
        self._variant_label.set_text("" if page == "glossary" else gettext(self._variant.title))
        set_visible(self.search_entry, page == "glossary")
        set_visible(self.article, page != "scores")
        set_visible(self.score_tables, page == "scores")
        if page == "scores":
            self.score_tables.show_variant(self._variant)
        elif page == "rules":
            self.article.set_text(load_reference(self._variant))
        else:
            entries = search_glossary(self.search_entry.value)
            text = "\n".join(f"{HEADING_PREFIX}{title}\n{body}" for title, body in entries)
            self.article.set_text(text or gettext("No term matches that search."))
