"""Builds the Windows installer and the portable zip in `dist`: python -m bundle.windows [PYTHON...]

PYTHON is the command that starts a Windows Python with Gammon's dependencies and PyInstaller. It
defaults to this Python. NSIS runs natively on either system.
"""

import shutil
import subprocess
import sys
from pathlib import Path

from gammon import __version__

ROOT = Path(__file__).parents[1]
WORK_DIRECTORY = Path("build/windows")  # relative, so that it means the same under Wine
NSIS_DIRECTORY = r"C:\Program Files (x86)\NSIS"  # its installer does not extend PATH


def build_app(python_command: list[str]) -> None:
    shutil.rmtree(ROOT / WORK_DIRECTORY, ignore_errors=True)
    options = ["--distpath", WORK_DIRECTORY, "--workpath", WORK_DIRECTORY / "work"]
    command = [*python_command, "-m", "PyInstaller", "--log-level", "WARN", *options]
    subprocess.run([*command, "bundle/gammon.spec"], cwd=ROOT, check=True)


def build_installer(makensis_path: str, output_path: Path) -> None:
    definitions = {
        "VERSION": __version__,
        "APP_DIRECTORY": ROOT / WORK_DIRECTORY / "Gammon",
        "IMAGE_DIRECTORY": ROOT / WORK_DIRECTORY / "work/gammon",
        "OUTPUT": output_path,
    }
    options = [f"-D{name}={value}" for name, value in definitions.items()]
    script_path = ROOT / "bundle/installer.nsi"
    subprocess.run(
        [makensis_path, "-V2", "-INPUTCHARSET", "UTF8", *options, script_path], check=True
    )


def main() -> None:
    makensis_path = shutil.which("makensis") or shutil.which("makensis", path=NSIS_DIRECTORY)
    if not makensis_path:
        sys.exit("makensis was not found. Install NSIS 3 (on Debian, the package nsis).")
    build_app(sys.argv[1:] or [sys.executable])
    path_prefix = ROOT / "dist" / f"Gammon-{__version__}"
    path_prefix.parent.mkdir(exist_ok=True)
    build_installer(makensis_path, Path(f"{path_prefix}-setup.exe"))
    shutil.make_archive(f"{path_prefix}-portable", "zip", ROOT / WORK_DIRECTORY, "Gammon")


if __name__ == "__main__":
    main()
