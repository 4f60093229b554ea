"""Decides whether two spellings can name the same player."""

import contextlib
import difflib
import functools
import re
import unicodedata

from gammon.formats.decoding import CODE_PAGE_TITLES, DETECTABLE_CODE_PAGES
from gammon.projections.profile import fold_name

PLACEHOLDER_NAMES = ("Unknown", "Unknown 2")  # stored, so never translated
_MIN_SIMILARITY = 0.8


def is_same_name(first_name: str, second_name: str) -> bool:
    """Compare names, ignoring case, accents, punctuation, word order and encoding."""
    return sorted(_split_words(first_name)) == sorted(_split_words(second_name)) or is_misdecoded(
        first_name, second_name
    )


def is_misdecoded(first_name: str, second_name: str) -> bool:
    """Return whether `first_name` and `second_name` are different decodings of the same bytes."""
    return first_name != second_name and not _list_encodings(first_name).isdisjoint(
        _list_encodings(second_name)
    )


def can_be_assumed(name: str) -> bool:
    """Whether `name` can result from decoding with an assumed code page."""
    return any(
        name.encode(code_page, "ignore").decode(code_page) == name
        for code_page in DETECTABLE_CODE_PAGES
    )


def is_similar_name(first_name: str, second_name: str) -> bool:
    """Like `is_same_name`, but accepts placeholders, initials, typos and other alphabets."""
    if first_name in PLACEHOLDER_NAMES or second_name in PLACEHOLDER_NAMES:
        return True
    if _find_numbers(first_name) != _find_numbers(second_name):
        return False
    if is_same_name(first_name, second_name):
        return True
    fewer_words, more_words = sorted((_split_words(first_name), _split_words(second_name)), key=len)
    first_text, second_text = " ".join(sorted(fewer_words)), " ".join(sorted(more_words))
    return (
        _is_abbreviation(fewer_words, more_words)
        or _has_latin_letters(first_text) != _has_latin_letters(second_text)
        or difflib.SequenceMatcher(None, first_text, second_text).ratio() >= _MIN_SIMILARITY
    )


@functools.lru_cache(maxsize=1024)
def _find_numbers(name: str) -> list[str]:
    return re.findall(r"[0-9]+", name)


@functools.lru_cache(maxsize=1024)
def _split_words(name: str) -> list[str]:
    letters = unicodedata.normalize("NFKD", fold_name(name))
    text = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return re.findall(r"[^\W_]+", text) or [text]


@functools.lru_cache(maxsize=1024)
def _list_encodings(name: str) -> frozenset[bytes]:
    encoded_names = set()
    for encoding in ("utf-8", "latin-1", *CODE_PAGE_TITLES):
        with contextlib.suppress(UnicodeError):
            encoded_names.add(name.encode(encoding))
    return frozenset(encoded_names)


def _has_latin_letters(text: str) -> bool:
    return bool(re.search("[a-z]", text))


def _is_abbreviation(fewer_words: list[str], more_words: list[str]) -> bool:
    """Return whether `fewer_words` abbreviates `more_words`, e.g. `A. Smith` and `Ann Smith`."""
    other_words = [word for word in more_words if word not in fewer_words]
    return any(len(word) > 1 and word in more_words for word in fewer_words) and all(
        word in more_words
        or any(word[:1] == other_word or word == other_word[:1] for other_word in other_words)
        for word in fewer_words
    )
