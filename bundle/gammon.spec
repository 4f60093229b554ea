"""PyInstaller's recipe for the stand-alone app. `make bundle` and `make windows` run it."""

import importlib.util
import os
import py_compile
import sys
from pathlib import Path

from PIL import Image
from PyInstaller.utils.hooks import collect_data_files

ROOT = Path(SPECPATH).parent
sys.path.insert(0, str(ROOT))
# Collect the libraries that this Python was built against, not older ones of the system.
os.environ["LD_LIBRARY_PATH"] = str(Path(sys.base_prefix) / "lib")

from gammon import __version__
from gammon.ui.icons import draw_app_icon

# The first is the executable of the macOS app. It is not "Gammon": on a case-insensitive file
# system that is the package directory beside it.
HAS_CONSOLE_BY_EXECUTABLE = {"Play Gammon": False, "gammon-console": True}
# Libraries import these optionally, on paths that Gammon never takes.
EXCLUDED_MODULES = [
    *("babel", "hypothesis", "IPython", "pytest", "ssl"),
    *("lib2to3", "numpy.distutils", "numpy.f2py", "pydoc_data", "PIL._webp", "PIL._imagingcms"),
]


def list_package_files():
    """Yield (file, target directory) for the package and its bytecode.

    numba caches only functions that have a source file, so the package stays outside the archive.
    """
    for path in (ROOT / "gammon").rglob("*.*"):
        if "__pycache__" not in path.parts:
            relative_path = path.relative_to(ROOT)
            yield str(path), str(relative_path.parent)
            if path.suffix == ".py":
                bytecode_path = Path(importlib.util.cache_from_source(relative_path))
                compiled_file = py_compile.compile(
                    path,
                    str(Path(workpath) / bytecode_path),
                    str(relative_path),
                    doraise=True,
                    invalidation_mode=py_compile.PycInvalidationMode.UNCHECKED_HASH,
                )
                yield compiled_file, str(bytecode_path.parent)


icon_path = Path(workpath) / ("gammon.icns" if sys.platform == "darwin" else "gammon.ico")
draw_app_icon(512).save(icon_path)
# The picture of the installer's last page, at twice its size for scaled displays.
installer_image, icon = Image.new("RGB", (328, 628), "#14282a"), draw_app_icon(220)
installer_image.paste(icon, (54, 120), icon)
installer_image.save(Path(workpath) / "installer.bmp")

package_modules = [
    ".".join(path.relative_to(ROOT).with_suffix("").parts)
    for path in (ROOT / "gammon").rglob("[!_]*.py")
]
analysis = Analysis(
    [str(ROOT / "bundle/entry_point.py")],
    pathex=[str(ROOT)],
    # Screens are imported by name, and Pillow imports its Tk helper from C.
    hiddenimports=[*package_modules, "PIL._tkinter_finder"],
    datas=[*collect_data_files("customtkinter"), *list_package_files()],
    excludes=EXCLUDED_MODULES,
)
archive = PYZ([module for module in analysis.pure if module[0].partition(".")[0] != "gammon"])
executables = [
    EXE(
        archive,
        analysis.scripts,
        exclude_binaries=True,
        name=name,
        console=has_console,
        icon=str(icon_path),
    )
    for name, has_console in HAS_CONSOLE_BY_EXECUTABLE.items()
]
data_files = [entry for entry in analysis.datas if "tzdata" not in Path(entry[0]).parts]  # Tcl's
directory = COLLECT(*executables, analysis.binaries, data_files, name="Gammon")
if sys.platform == "darwin":
    BUNDLE(
        directory,
        name="Gammon.app",
        icon=str(icon_path),
        version=__version__,
        info_plist={"NSHighResolutionCapable": True, "LSBackgroundOnly": False},
    )
