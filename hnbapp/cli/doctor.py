"""hnbapp doctor: what is installed, what can be heard, and how to get what is missing."""

import argparse
import platform
from importlib.metadata import PackageNotFoundError, version

from hnbapp import __version__
from hnbapp.audio import portaudio
from hnbapp.audio.level import SILENCE_DB
from hnbapp.audio.microphone import Microphone
from hnbapp.errors import MachineError
from hnbapp.resources import real_place, user_folder
from hnbapp.system_libraries import WINDOW_LIBRARIES, install_advice, missing

_PACKAGES = ("PySide6-Essentials", "pyqtgraph", "numpy", "scipy", "scikit-learn", "openpyxl", "matplotlib",
             "av", "soxr", "sounddevice", "threadpoolctl", "beautifulsoup4", "contourpy", "platformdirs",
             "tomlkit")  # fmt: skip
_LISTEN_SECONDS = 1.6


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--device", default="", metavar="NAME", help="which microphone to test")


def run(args: argparse.Namespace) -> None:
    problems: list[str] = []
    _line("hnbapp", __version__)
    _line("Python", f"{platform.python_version()} on {platform.platform()}")
    for package in _PACKAGES:
        try:
            _line(package, version(package))
        except PackageNotFoundError:
            _line(package, "missing")
            problems.append(f"{package} is missing. Install it with: pip install {package}")
    _line("User folder", real_place(user_folder()))
    if absent := missing(WINDOW_LIBRARIES):
        problems.append(f"The window needs system libraries. {install_advice(absent)}")
    try:
        problems += _check_microphone(args.device)
    except MachineError as error:
        problems.append(str(error))
    print("", *(f"! {problem}" for problem in problems), sep="\n")
    print("Audio files and the command line work without a microphone." if problems else "All is well.")


def _check_microphone(name: str) -> list[str]:
    _line("PortAudio", portaudio.wait(portaudio.submit(lambda sd: sd.get_portaudio_version()[1])))
    for device in portaudio.scan():
        default = ", the default" if device.is_default else ""
        _line("Microphone", f"{device.name} ({device.rate:.0f} Hz, {device.channels} channels{default})")
    microphone = Microphone(name)
    peak = max((microphone.level.decibels for _ in microphone.blocks(_LISTEN_SECONDS)), default=SILENCE_DB)
    _line("Listened to", microphone.name)
    _line("Input level", f"{peak:.0f} dB at its loudest (speech should reach between -30 and -6 dB)")
    return [text for text in (microphone.fallback, microphone.level.warning) if text]


def _line(name: str, value: str) -> None:
    print(f"{name:<20}{value}", flush=True)
