"""What goes into a bundle, and what a bundle passes on to the programs that it starts."""

import os
import runpy
from pathlib import Path

import pytest

PACKAGING = Path(__file__).parents[1] / "packaging"


@pytest.fixture
def notices():
    return runpy.run_path(str(PACKAGING / "notices.py"))


def test_the_builds_of_portaudio_with_asio_are_left_out(notices):
    names = [
        f"libportaudio{kind}{asio}.dll" for kind in ("32bit", "64bit", "arm64") for asio in ("", "-asio")
    ]
    entries = [(rf"_sounddevice_data\portaudio-binaries\{name}", name, "BINARY") for name in names]
    assert notices["without_asio"](entries) == entries[::2]


def test_the_notices_hold_the_terms_of_the_codecs_and_of_the_packages(notices):
    parts = notices["compose"]([]).split(f"{'=' * 80}\n")
    sections = {title.split()[0]: text for title, text in zip(parts[1::2], parts[2::2], strict=True)}
    codecs = ("Opus", "libvpx", "vmaf", "dav1d", "SVT-AV1", "WebP")
    for name in (*codecs, "PortAudio", "contourpy", "tomlkit"):
        assert "copyright notice" in " ".join(sections[name].split()), name


@pytest.mark.parametrize("original", [None, "/opt/own"])
def test_a_program_started_from_the_linux_bundle_gets_the_users_library_path(monkeypatch, original):
    monkeypatch.setenv("LD_LIBRARY_PATH", "/bundle/_internal")
    monkeypatch.delenv("LD_LIBRARY_PATH_ORIG", raising=False)
    if original:
        monkeypatch.setenv("LD_LIBRARY_PATH_ORIG", original)
    runpy.run_path(str(PACKAGING / "bundle_main.py"))["restore_library_path"]()
    assert os.environ.get("LD_LIBRARY_PATH") == original
