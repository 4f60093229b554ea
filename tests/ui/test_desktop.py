"""The real window on the system that runs the tests."""

import ctypes
import sys
import tkinter.font
from unittest.mock import Mock

import customtkinter
import pytest


def test_only_x11_requires_the_shapes_font_to_be_listed(window):
    has_font = "CustomTkinter_shapes_font" in tkinter.font.families(window.root)
    uses_font = customtkinter.DrawEngine.preferred_drawing_method == "font_shapes"
    assert uses_font == (has_font or sys.platform == "win32")


@pytest.mark.windows
def test_title_bar_follows_the_appearance(window, monkeypatch):
    set_attribute = Mock(wraps=ctypes.windll.dwmapi.DwmSetWindowAttribute)
    monkeypatch.setattr(ctypes.windll.dwmapi, "DwmSetWindowAttribute", set_attribute)
    window.app.change_settings(appearance="light")
    window.wait_until(lambda: set_attribute.called)
    frame_handle, _, is_dark_pointer, _ = set_attribute.call_args.args
    assert frame_handle.value == ctypes.windll.user32.GetParent(window.root.winfo_id())
    assert ctypes.cast(is_dark_pointer, ctypes.POINTER(ctypes.c_int)).contents.value == 0
