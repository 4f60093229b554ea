"""Adapts the window to the operating system: screen size, pixel density and the root window."""

import contextlib
import ctypes
import platform
import tkinter as tk

MIN_WINDOW_SIZE = (1024, 640)
DEFAULT_WINDOW_SIZE = (1280, 800)
RESERVED_HEIGHT = 90  # the title bar, and the taskbar or dock
_PROCESS_SYSTEM_DPI_AWARE = 1
_DWMWA_USE_IMMERSIVE_DARK_MODE = 20

Size = tuple[int, int]


def get_windowing_system(widget: tk.Misc) -> str:
    return str(widget.tk.call("tk", "windowingsystem"))


def compute_scale(requested_scale: float, screen_size: Size) -> float:
    """Limit `requested_scale` so that `MIN_WINDOW_SIZE` fits the usable screen area."""
    width_limit = screen_size[0] / MIN_WINDOW_SIZE[0]
    height_limit = screen_size[1] / (MIN_WINDOW_SIZE[1] + RESERVED_HEIGHT)
    return max(1.0, min(requested_scale, width_limit, height_limit))


def compute_geometry(scale: float, screen_size: Size) -> tuple[int, int, int, int]:
    """Return the initial width, height, x and y, centred in the usable screen area."""
    usable_width, usable_height = screen_size[0], screen_size[1] - round(RESERVED_HEIGHT * scale)
    width = min(round(DEFAULT_WINDOW_SIZE[0] * scale), usable_width)
    height = min(round(DEFAULT_WINDOW_SIZE[1] * scale), usable_height)
    return width, height, (usable_width - width) // 2, (usable_height - height) // 2


def declare_dpi_awareness() -> None:
    """Declare system-wide awareness, so that Windows rescales the window on other monitors."""
    if platform.system() == "Windows":
        getattr(ctypes, "windll").shcore.SetProcessDpiAwareness(_PROCESS_SYSTEM_DPI_AWARE)


def set_title_bar_appearance(root: tk.Tk, is_dark: bool) -> None:
    """Windows before 10 version 2004 ignores the request."""
    if platform.system() == "Windows":
        root.update_idletasks()  # creates the frame that has the title bar
        frame_handle, value = ctypes.c_void_p(int(root.wm_frame(), 16)), ctypes.c_int(is_dark)
        getattr(ctypes, "windll").dwmapi.DwmSetWindowAttribute(
            frame_handle, _DWMWA_USE_IMMERSIVE_DARK_MODE, ctypes.byref(value), ctypes.sizeof(value)
        )
    elif platform.system() == "Darwin":
        appearance = "darkaqua" if is_dark else "aqua"
        root.update_idletasks()
        with contextlib.suppress(tk.TclError):  # Tk before 8.6.10 has no such command
            root.tk.call("::tk::unsupported::MacWindowStyle", "appearance", root, appearance)


def raise_window(root: tk.Tk) -> None:
    root.deiconify()
    # Windows lets a background process raise its window only by making it topmost.
    for is_topmost in (True, False):
        root.attributes("-topmost", is_topmost)
    root.focus_force()


def get_switch_interval() -> float:
    """Return the GIL switch interval in seconds. Windows busy-waits for values below 1 ms."""
    return 0.001 if platform.system() == "Windows" else 0.0002
