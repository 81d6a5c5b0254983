"""Take out of the Linux bundle what hnbapp never uses. It needs binutils, as PyInstaller does."""

import platform
import re
import shutil
import struct
import subprocess
import tempfile
from pathlib import Path

_UNUSED = (
    "*.dist-info/RECORD",
    "PySide6/Qt/translations",
    "PySide6/Qt/plugins/egldeviceintegrations",
    "PySide6/Qt/plugins/generic",
    "PySide6/Qt/plugins/platforms/libq[elmv]*.so",
    "PySide6/Qt/plugins/platformthemes/libqgtk3.so",
    "PySide6/Qt/plugins/imageformats/libq[iptw]*.so",
    "*.dist-info/licenses",  # They are all in THIRD-PARTY-NOTICES.txt.
    "*.dist-info/sboms",
    "sklearn/**/*.p[xy][dx]",
    "sklearn/**/*.tp",
    "sklearn/**/*.[ch]pp",
    "pyqtgraph/icons/peegee",
    "matplotlib/mpl-data/sample_data",
    "matplotlib/mpl-data/fonts/afm",
    "matplotlib/mpl-data/fonts/pdfcorefonts",
    "matplotlib/mpl-data/fonts/ttf/DejaVuSerif*",
    "sklearn/datasets/tests",
    "sklearn/datasets/images",
)
_LOADED_BY_NAME = ("libpython", "libportaudio")
_VIDEO_ENCODERS = ("libx264", "libx265", "libSvtAv1Enc", "libvmaf", "libvpx", "libwebp")
_PAGE = 0x1000
_PT_LOAD = 1


def slim(folder: Path) -> None:
    """``folder`` is the bundle's ``_internal``."""
    for path in [path for pattern in _UNUSED for path in folder.glob(pattern)]:
        shutil.rmtree(path) if path.is_dir() else path.unlink()
    _drop_unneeded_libraries(folder)
    for twin in folder.glob("scipy.libs/*"):
        if (folder / "numpy.libs" / twin.name).exists():
            twin.unlink()
            twin.symlink_to(Path("..", "numpy.libs", twin.name))
    for path in _binaries(folder):
        if path.parent.suffix == ".libs":
            # strip can break a library that was rewritten for a wheel.
            path.write_bytes(without_padding(path.read_bytes()))
        elif "PySide6" not in path.parts:
            _output("strip", "--strip-unneeded", path)
    if platform.machine() == "x86_64":
        for path in folder.glob("av.libs/*"):
            if path.name.startswith(_VIDEO_ENCODERS):
                _hollow_out(path)


def without_padding(library: bytes) -> bytes:
    """Some wheels' libraries are mostly zeros, which align each part to 2 MB. A page is enough."""
    table, sections = struct.unpack_from("<QQ", library, 0x20)
    entry, count, section_entry, section_count = struct.unpack_from("<HHHH", library, 0x36)
    segments = range(table, table + entry * count, entry)
    loads = [at for at in segments if struct.unpack_from("<I", library, at) == (_PT_LOAD,)]
    if struct.unpack_from("<H", library, 0x12) != (62,):  # Only x86-64 always has pages of 4 kB.
        return library
    # Cut whole pages of zeros from just before each loaded part, where no other part reaches.
    spans = [struct.unpack_from("<Q16xQ", library, at + 8) for at in loads]
    cuts = []
    for start, _ in sorted(spans):
        used = max((offset + size for offset, size in spans if offset < start), default=start)
        zeros = start - max(used, len(library[:start].rstrip(b"\0")) + _PAGE)
        if zeros >= _PAGE:
            cuts.append((start, zeros // _PAGE * _PAGE))
    if not cuts:
        return library
    result = bytearray(library)
    section_offsets = range(sections + 24, sections + section_entry * section_count, section_entry)
    for at in (0x20, 0x28, *(at + 8 for at in segments), *section_offsets):
        (offset,) = struct.unpack_from("<Q", library, at)
        struct.pack_into("<Q", result, at, offset - sum(size for end, size in cuts if end <= offset))
    for at in loads:
        struct.pack_into("<Q", result, at + 48, _PAGE)
    for end, size in reversed(cuts):
        del result[end - size : end]
    return bytes(result)


def _hollow_out(library: Path) -> None:
    """FFmpeg will not load without its video encoders. Their functions now return 0: "not available"."""
    names = _output("nm", "--dynamic", "--defined-only", "--just-symbols", library).split()
    labels = [f".globl {name}\n{name}:" for name in names if re.fullmatch(r"[A-Za-z]\w*", name)]
    with tempfile.TemporaryDirectory() as scratch:
        source, compiled = Path(scratch, "hollow.s"), Path(scratch, "hollow.o")
        source.write_text("\n".join([*labels, "xor %eax, %eax", "ret", ""]), encoding="ascii")
        _output("as", "--noexecstack", "-o", compiled, source)
        _output("ld", "-shared", "-soname", library.name, "-o", library, compiled)


def _drop_unneeded_libraries(folder: Path) -> None:
    needs = {
        path: set(re.findall(r"NEEDED +(\S+)", _output("objdump", "-p", path))) for path in _binaries(folder)
    }

    def is_shared(path: Path) -> bool:
        return (
            path.name.startswith("lib") and ".so." in path.name and not path.name.startswith(_LOADED_BY_NAME)
        )

    while unneeded := [p for p in needs if is_shared(p) and not any(p.name in n for n in needs.values())]:
        for path in unneeded:
            del needs[path]
            path.unlink()
    for link in [path for path in folder.rglob("*") if not path.exists()]:
        link.unlink()


def _binaries(folder: Path) -> list[Path]:
    return [path for path in folder.rglob("*.so*") if path.is_file() and not path.is_symlink()]


def _output(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
