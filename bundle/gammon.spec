"""PyInstaller's recipe for the stand-alone app. Run it with `make bundle`."""

import compileall
import os
import py_compile
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules

ROOT = Path(SPECPATH).parent
sys.path.insert(0, str(ROOT))
# Collect the libraries that this Python was built against, not older ones of the system.
os.environ["LD_LIBRARY_PATH"] = str(Path(sys.base_prefix) / "lib")

from gammon import __version__
from gammon.ui.icons import draw_app_icon

# Not "Gammon": on a case-insensitive file system that is the package directory beside it.
WINDOW_EXECUTABLE = "Play Gammon"

icon_path = Path(workpath) / ("gammon.icns" if sys.platform == "darwin" else "gammon.ico")
draw_app_icon(512).save(icon_path)

analysis = Analysis(
    [str(ROOT / "bundle/entry_point.py")],
    pathex=[str(ROOT)],
    # Screens are imported by name, and Pillow imports its Tk helper from C.
    hiddenimports=[*collect_submodules("gammon"), "PIL._tkinter_finder"],
    datas=[
        *collect_data_files("customtkinter"),
        *collect_data_files("gammon", include_py_files=True),
    ],
    excludes=["torch", "babel", "IPython", "pytest", "hypothesis"],
    hooksconfig={"matplotlib": {"backends": "Agg"}},
)
# numba caches only functions that have a source file, so Gammon stays outside the archive.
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
    for name, has_console in (("gammon-console", True), (WINDOW_EXECUTABLE, False))
]
directory = COLLECT(*executables, analysis.binaries, analysis.datas, name="Gammon")
compileall.compile_dir(
    Path(DISTPATH) / "Gammon/gammon",
    quiet=1,
    invalidation_mode=py_compile.PycInvalidationMode.UNCHECKED_HASH,
)
if sys.platform == "darwin":
    BUNDLE(
        directory,
        name="Gammon.app",
        icon=str(icon_path),
        version=__version__,
        info_plist={"NSHighResolutionCapable": True, "LSBackgroundOnly": False},
    )
