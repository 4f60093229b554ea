"""Creates and destroys the Tk root."""

import gc
import tkinter as tk

from PIL import ImageTk

from gammon.ui.desktop import declare_dpi_awareness
from gammon.ui.icons import draw_app_icon
from gammon.ui.widgets.customtkinter_internals import disable_polling, forget_destroyed_widgets


def create_root() -> tk.Tk:
    declare_dpi_awareness()
    disable_polling()
    root = tk.Tk(className="Gammon")  # CTk would change a system-wide preference on macOS
    root.title("Gammon")
    root.iconphoto(True, ImageTk.PhotoImage(draw_app_icon(64), master=root))
    return root


def destroy_children(root: tk.Tk) -> None:
    children = root.winfo_children()
    for child in children:
        child.destroy()
    forget_destroyed_widgets()
    if children:
        gc.collect()  # on this thread, so that no worker thread finalises their Tk images


def destroy_root(root: tk.Tk) -> None:
    for timer_id in root.tk.eval("after info").split():
        root.tk.call("after", "cancel", timer_id)
    root.destroy()
    forget_destroyed_widgets()
