"""Imports files, shows the report, and sets the watched directory."""

import tkinter as tk
from pathlib import Path
from tkinter import filedialog
from typing import Iterator, Optional

from gammon.formats.decoding import CODE_PAGE_TITLES
from gammon.i18n import gettext, gettext_noop, ngettext
from gammon.importing.report import FileReport, ImportReport
from gammon.ui.context import AppContext, ScreenId
from gammon.ui.screen import Screen, create_right_frame, pack_horizontally
from gammon.ui.theme import scale_pixels, theme
from gammon.ui.widgets.basic import (
    Article,
    Label,
    ProgressBar,
    create_card,
    create_frame,
    set_visible,
)
from gammon.ui.widgets.controls import Button, Dropdown

ALL_FILES = -1
MAX_CHOICE_COUNT = 40
MAX_LISTED_FILE_COUNT = 500  # per report section; the copied report is not truncated
FORMAT_DESCRIPTIONS = {
    ".xg": gettext_noop("Matches from eXtreme Gammon and Backgammon Studio"),
    ".sgf": gettext_noop("Matches from GNU Backgammon and BackgammonHub"),
    ".mat, .txt": gettext_noop("Matches from Backgammon Galaxy, and most other sites and programs"),
    ".xgp": gettext_noop("Positions, which join the Imported collection"),
    ".jsonl": gettext_noop("Matches from Gammon on another computer, with their notes"),
}


class ImportScreen(Screen):
    section = ScreenId.HISTORY

    def __init__(self, app: AppContext) -> None:
        super().__init__(app)
        self._service = app.import_service
        self._shown_report: Optional[ImportReport] = None
        self._ambiguous_paths: list[Path] = []  # files with a non-Unicode encoding
        button_frame = create_right_frame(self.create_heading(gettext("Import")))
        self._files_button = Button(
            button_frame, gettext("Choose files..."), self._choose_files, True
        )
        pack_horizontally(
            self._files_button,
            Button(button_frame, gettext("Choose a folder..."), self._choose_directory),
            Button(button_frame, gettext("Back to History"), self._show_history),
        )
        body = create_frame(self)
        body.pack(fill="both", expand=True)
        body.columnconfigure(0, weight=1)
        body.rowconfigure(1, weight=1)
        cards = [
            self._create_progress_card(body),
            self._create_report_card(body),
            self._create_encoding_card(body),
            self._create_watch_card(body),
        ]
        for row, card in enumerate(cards):
            card.grid(row=row, sticky="nsew", pady=(0, scale_pixels(10) * (card is not cards[-1])))
        self._progress_card, _, self._encoding_card, _ = cards
        self.shortcuts = {"Escape": self._show_history}

    def get_initial_focus(self) -> tk.Misc:
        return self._files_button

    def on_show(self) -> None:
        self._service.on_change = self._update_view
        self._update_view()

    def on_hide(self) -> None:
        super().on_hide()
        self._service.on_change = lambda: None

    def _create_progress_card(self, parent: tk.Misc) -> tk.Frame:
        card, content = create_card(parent)
        self._stop_button = Button(content, gettext("Stop"), self._service.stop_imports)
        self._stop_button.pack(side="right", padx=(scale_pixels(16), 0))
        self._progress_label = Label(content, wrap=True)
        self._progress_label.pack(fill="x")
        self._progress_bar = ProgressBar(content)
        self._progress_bar.pack(fill="x", pady=(scale_pixels(8), 0))
        return card

    def _create_report_card(self, parent: tk.Misc) -> tk.Frame:
        card, content = create_card(parent)
        heading = create_frame(content)
        heading.pack(fill="x", pady=(0, scale_pixels(4)))
        heading.columnconfigure(0, weight=1)
        self._summary_label = Label(
            heading, gettext("Your matches, in one place"), 16, True, wrap=True
        )
        self._summary_label.grid(row=0, column=0, sticky="ew", padx=(scale_pixels(7), 0))
        self._copy_button = Button(heading, gettext("Copy the report"), self._copy_report)
        self._copy_button.grid(row=0, column=1)
        self.report_view = Article(content)
        self.report_view.pack(fill="both", expand=True)
        self.report_view.set_text(_format_introduction())
        text_widget, indent = self.report_view.text, scale_pixels(18)
        text_widget.configure(tabs=(scale_pixels(100),))
        text_widget.tag_configure("file", font=theme.get_font(14, True), spacing3=scale_pixels(2))
        text_widget.tag_configure(
            "cause", lmargin1=indent, lmargin2=indent, spacing3=scale_pixels(5)
        )
        return card

    def _create_encoding_card(self, parent: tk.Misc) -> tk.Frame:
        card, content = create_card(parent)
        controls = create_right_frame(content)
        titles = {name: gettext(title) for name, title in CODE_PAGE_TITLES.items()}
        self.file_dropdown = Dropdown(controls, {ALL_FILES: ""}, width=170)
        self.encoding_dropdown = Dropdown(controls, titles, width=300)
        pack_horizontally(
            self.file_dropdown,
            self.encoding_dropdown,
            Button(controls, gettext("Read again"), self._reimport_files),
        )
        label = Label(content, gettext("Wrong letters in a name? Try another encoding."), wrap=True)
        label.pack(fill="x", expand=True, padx=scale_pixels(7))
        return card

    def _create_watch_card(self, parent: tk.Misc) -> tk.Frame:
        card, content = create_card(parent)
        content.columnconfigure(0, weight=1)
        title = Label(content, gettext("Watched folder"), 15, bold=True)
        title.grid(row=0, column=0, sticky="w", padx=scale_pixels(7))
        self._watch_label = Label(content, muted=True, wrap=True)
        self._watch_label.grid(row=1, column=0, sticky="ew", padx=scale_pixels(7))
        watch_button = Button(content, gettext("Watch a folder..."), self._choose_watched_directory)
        self._unwatch_button = Button(content, gettext("Stop watching"), self._stop_watching)
        for column, button in enumerate((watch_button, self._unwatch_button), 1):
            button.grid(row=0, column=column, rowspan=2, padx=(0, scale_pixels(4)))
        return card

    def _update_view(self) -> None:
        service, directory = self._service, self.app.settings.watched_directory
        self._update_progress()
        if service.report and service.report is not self._shown_report:
            self._show_report(service.report)
        set_visible(self._copy_button, service.report and service.report.files)
        set_visible(self._encoding_card, self._ambiguous_paths)
        set_visible(self._unwatch_button, directory)
        self._watch_label.set_text(
            gettext("New files in {path} are imported whenever Gammon starts.").format(
                path=directory
            )
            if directory
            else gettext("Gammon can import the new files in a folder whenever it starts.")
        )

    def _update_progress(self) -> None:
        service, progress = self._service, self._service.progress
        if not service.is_running and self.focus_lastfor() is self._stop_button:
            self._files_button.focus_set()
        set_visible(self._progress_card, service.is_running)
        self._progress_bar.set_progress(progress.percentage if progress else 0, 100)
        self._progress_label.set_text(
            gettext("Importing file {number} of {count}: {name}").format(
                number=progress.file_index + 1,
                count=progress.file_count,
                name=_replace_surrogates(progress.path.name),
            )
            if progress
            else gettext("Looking for files...")
        )

    def _show_report(self, report: ImportReport) -> None:
        self._shown_report = report
        self._summary_label.set_text(report.summary)
        text_widget = self.report_view.text
        text_widget.configure(state="normal")
        text_widget.delete("1.0", "end")
        for line, tag in _format_report(report):
            text_widget.insert("end", _replace_surrogates(line) + "\n", [tag])
        text_widget.configure(state="disabled")
        paths = [file_report.path for file_report in report.files if file_report.encoding]
        if paths and set(paths) <= set(self._ambiguous_paths):
            return  # a subset was reimported; keep the other paths selectable
        self._ambiguous_paths = paths
        all_files_template = ngettext("All {count} file", "All {count} files", len(paths))
        titles = {ALL_FILES: all_files_template.format(count=len(paths))} if len(paths) != 1 else {}
        for index, path in enumerate(paths[:MAX_CHOICE_COUNT]):
            titles[index] = _replace_surrogates(path.name)
        self.file_dropdown.set_options(titles)
        encodings = (
            file_report.encoding
            for file_report in report.files
            if file_report.encoding in CODE_PAGE_TITLES
        )
        if encoding := next(encodings, None):
            self.encoding_dropdown.set_value(encoding)

    def _choose_files(self) -> None:
        if selected_paths := filedialog.askopenfilenames(
            parent=self, title=gettext("Import files")
        ):
            self._service.import_paths([Path(selected_path) for selected_path in selected_paths])

    def _choose_directory(self) -> None:
        if selected_directory := filedialog.askdirectory(
            parent=self, title=gettext("Import a folder")
        ):
            self._service.import_paths([Path(selected_directory)])

    def _reimport_files(self) -> None:
        index = self.file_dropdown.value
        paths = self._ambiguous_paths if index == ALL_FILES else [self._ambiguous_paths[index]]
        self._service.import_paths(paths, self.encoding_dropdown.value)

    def _choose_watched_directory(self) -> None:
        if selected_directory := filedialog.askdirectory(
            parent=self, title=gettext("Watch a folder")
        ):
            self.app.change_settings(watched_directory=str(Path(selected_directory)))
            self._service.import_watched_directory(self.app.settings.watched_directory)

    def _stop_watching(self) -> None:
        self.app.change_settings(watched_directory="")
        self._files_button.focus_set()
        self._update_view()

    def _copy_report(self) -> None:
        if report := self._service.report:
            text = "\n".join([*report.list_lines(), report.summary])
            self.copy_text(_replace_surrogates(text), gettext("Copied the report."))

    def _show_history(self) -> None:
        self.app.show_screen(ScreenId.HISTORY)


def _format_introduction() -> str:
    return "\n".join(
        [
            gettext("Choose files, a ZIP archive, or a folder with everything below it."),
            *(f"{suffixes}\t{gettext(text)}" for suffixes, text in FORMAT_DESCRIPTIONS.items()),
            "# " + gettext("Importing again is safe"),
            gettext(
                "A match is known by its moves, so it is stored once, whatever its format. A "
                "longer or corrected file adds only what is new."
            ),
            gettext("Whatever is refused, corrected or assumed is listed here, with the cause."),
        ]
    )


def _replace_surrogates(text: str) -> str:
    """Replace the surrogates in `text`, which represent undecodable file name bytes, with `?`."""
    return text.encode(errors="replace").decode()


def _format_report(report: ImportReport) -> Iterator[tuple[str, str]]:
    """Yield a (line, text widget tag) pair for each line of `report`."""
    if not report.files and not report.is_stopped:
        yield gettext("No file was refused, and nothing had to be assumed."), ""
    if report.is_stopped:
        yield gettext("What was imported stays. Import the same files again to finish."), ""
    yield from _format_files(
        gettext("Not imported"),
        [file_report for file_report in report.files if file_report.failure],
    )
    yield from _format_files(
        gettext("Imported with remarks"),
        [file_report for file_report in report.files if not file_report.failure],
    )


def _format_files(heading: str, file_reports: list[FileReport]) -> Iterator[tuple[str, str]]:
    if file_reports:
        yield heading, "heading"
    for file_report in file_reports[:MAX_LISTED_FILE_COUNT]:
        yield str(file_report.path), "file"
        yield from ((sentence, "cause") for sentence in file_report.list_sentences())
    if (omitted_count := len(file_reports) - MAX_LISTED_FILE_COUNT) > 0:
        yield ngettext(
            "There is {count} more file; copy the report to see it.",
            "There are {count} more files; copy the report to see them.",
            omitted_count,
        ).format(count=omitted_count), ""
