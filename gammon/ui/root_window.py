"""Creates and destroys the Tk root, and resets CustomTkinter's global state."""

import gc
import tkinter as tk

import customtkinter as ctk
from PIL import ImageTk

from gammon.ui.desktop import declare_dpi_awareness
from gammon.ui.icons import draw_app_icon


def create_root() -> tk.Tk:
    declare_dpi_awareness()
    # `theme` does the scaling, so CustomTkinter's scaling and its polling loops are disabled.
    ctk.ScalingTracker.deactivate_automatic_dpi_awareness = True
    ctk.ScalingTracker.update_loop_running = ctk.AppearanceModeTracker.update_loop_running = True
    root = tk.Tk(className="Gammon")  # CTk would change a system-wide preference on macOS
    root.title("Gammon")
    root.iconphoto(True, ImageTk.PhotoImage(draw_app_icon(64), master=root))
    return root


def destroy_children(root: tk.Tk) -> None:
    children = root.winfo_children()
    for child in children:
        child.destroy()
    _reset_widget_trackers()
    if children:
        gc.collect()  # on this thread, so that no worker thread finalises their Tk images


def destroy_root(root: tk.Tk) -> None:
    for timer_id in root.tk.eval("after info").split():
        root.tk.call("after", "cancel", timer_id)
    root.destroy()
    _reset_widget_trackers()


def _reset_widget_trackers() -> None:
    ctk.ScalingTracker.window_widgets_dict.clear()
    ctk.AppearanceModeTracker.callback_list.clear()
