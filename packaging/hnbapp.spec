# PyInstaller's recipe. build_bundle.py runs it, after drawing the icon.
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

HERE = Path(SPECPATH)
ROOT = HERE.parent
sys.path[:0] = [str(ROOT), str(HERE)]

import notices
from hnbapp import __version__

ICON = str(ROOT / "build" / "hnbapp.png")
# These must be the system's own: its sound plug-ins, graphics drivers and font settings are made for them.
SYSTEM_LIBRARIES = ("libasound.so", "libstdc++.so", "libgcc_s.so", "libfontconfig.so", "libfreetype.so", "libX11")
DEVELOPERS_TOOLS = ("hypothesis", "mypy", "pandas", "pkg_resources", "psutil", "pygments", "pytest", "rich", "setuptools")
UNUSED_IMAGE_FORMATS = ("PIL._avif", "PIL._imagingcms", "PIL._imagingft", "PIL._webp")

analysis = Analysis(
    [str(HERE / "bundle_main.py")],
    pathex=[str(ROOT)],
    datas=[
        (str(ROOT / "assets"), "hnbapp/assets"),
        (str(ROOT / "docs"), "hnbapp/docs"),
        *collect_data_files("sklearn.datasets", includes=["data/*.csv", "descr/*.rst"]),
        # hnbapp doctor reads their versions.
        *(entry for package in notices.dependencies() for entry in copy_metadata(package.name)),
    ],
    # Commands, tabs and the Python interface are imported by name.
    hiddenimports=collect_submodules("hnbapp"),
    hooksconfig={"matplotlib": {"backends": ["svg", "agg"]}},
    excludes=["PySide6.QtNetwork", "readline", "tkinter", *DEVELOPERS_TOOLS, *UNUSED_IMAGE_FORMATS],
    # Without docstrings and asserts.
    optimize=2,
)
analysis.binaries = [entry for entry in analysis.binaries if not entry[0].startswith(SYSTEM_LIBRARIES)]
analysis.binaries = notices.without_asio(analysis.binaries)
analysis.datas = notices.without_asio(analysis.datas)

licences = ROOT / "build" / "THIRD-PARTY-NOTICES.txt"
licences.write_text(notices.compose([Path(source) for _, source, _ in analysis.binaries]), encoding="utf-8")
analysis.datas.append((licences.name, str(licences), "DATA"))

archive = PYZ(analysis.pure)


def program(name, console):
    return EXE(
        archive,
        analysis.scripts,
        [("O", None, "OPTION")] * 2,
        exclude_binaries=True,
        name=name,
        icon=None if sys.platform == "linux" else ICON,
        upx=False,
        console=console,
        entitlements_file=str(HERE / "entitlements.plist") if sys.platform == "darwin" else None,
    )


programs = [program("hnbapp", console=sys.platform != "darwin")]
if sys.platform == "win32":
    # The commands need a console, and Windows Terminal cannot be told to hide one.
    programs.append(program("hnbapp-window", console=False))
folder = COLLECT(*programs, analysis.binaries, analysis.datas, name="hnbapp", upx=False)

if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="hnbapp.app",
        icon=ICON,
        version=__version__,
        bundle_identifier="app.hnbapp",
        info_plist={
            # Without this text macOS never asks for permission, and the app hears nothing.
            "NSMicrophoneUsageDescription": (
                "hnbapp listens to enrol speakers and to say who is talking. Voices never leave this computer."
            ),
            # What PySide6 6.12 needs. An older Mac then says so, where the app would crash.
            "LSMinimumSystemVersion": "14.0",
            "NSHighResolutionCapable": True,
            "LSApplicationCategoryType": "public.app-category.education",
        },
    )
