"""No code writes a user's file except through hnbapp.saving."""

import ast
from pathlib import Path

import pytest

import hnbapp

WRITERS = {
    "write_text", "write_bytes", "touch", "hardlink_to", "truncate", "tofile", "to_csv", "savefig",
    "savez", "savez_compressed", "savetxt", "dump", "copyfile", "copytree", "copy2", "mkstemp", "mkdtemp",
    "NamedTemporaryFile", "QFile", "QSaveFile", "QPdfWriter", "QImageWriter", "QSettings", "setFileName",
}  # fmt: skip
WRITERS_IN_MODULES = {"os.open", "os.replace", "os.rename", "shutil.copy", "shutil.move", "sqlite3.connect"}
EXCEPTIONS = {
    "cli/__init__.py": ({"os.open"}, "the null device"),
    "report/files/figures.py": ({"savefig"}, "into memory"),
    "ui/widgets/export.py": ({"QImageWriter"}, "into memory"),
    "ui/widgets/figure.py": ({"QPdfWriter"}, "into memory"),
    "ui/speakers/state/saved_runs.py": ({"open"}, "into memory"),
    "speech/classes/erasing.py": ({"open"}, "overwriting a voice with zeros"),
    "speech/classes/places.py": ({"write_text"}, "a draft of the app's own record"),
    "ui/crash.py": ({"open"}, "the app's own log"),
    "ui/settings.py": ({"QSettings"}, "the app's own settings, which Qt replaces in one step"),
    "speech/models/constants.py": ({"savez_compressed"}, "fitted constants, for the scripts"),
    "speech/classes/class_store.py": (
        {"touch", "hardlink_to", "sqlite3.connect"},
        "drafts, and transactions",
    ),
}


def ways_of_writing(source):
    calls = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call)]
    return {way for way in map(way_of_writing, calls) if way}


def way_of_writing(call):
    is_method = isinstance(call.func, ast.Attribute)
    name = call.func.attr if is_method else getattr(call.func, "id", "")
    full_name = f"{getattr(call.func.value, 'id', '')}.{name}" if is_method else name
    if full_name in WRITERS_IN_MODULES:
        return full_name
    if name in WRITERS or (name == "open" and any(map(is_writing_mode, [*call.args, *call.keywords]))):
        return name
    # As in image.save(path) and path.replace(other), but not painter.save() or text.replace(old, new).
    if is_method and name == "save" and call.args:
        return name
    if is_method and name in ("replace", "rename") and len(call.args) == 1 and not call.keywords:
        return name
    return None


def is_writing_mode(argument):
    value = argument.value if isinstance(argument, ast.keyword) else argument
    if isinstance(value, ast.Constant) and isinstance(value.value, str):
        return set(value.value) <= set("rwaxbt+") and bool(set(value.value) & set("wax+"))
    return "mode" in ast.unparse(argument)


def test_only_the_saving_module_writes_files():
    package = Path(hnbapp.__file__).parent
    found = {}
    for path in package.rglob("*.py"):
        name = path.relative_to(package).as_posix()
        allowed, _ = EXCEPTIONS.get(name, (set(), ""))
        if ways := ways_of_writing(path.read_text("utf-8")) - allowed:
            found[name] = ways
    assert list(found) == ["saving.py"], f"Write with hnbapp.saving.write_file, and not with {found}"


@pytest.mark.parametrize(
    "line",
    ["path.write_text(page)", "open(name, 'w')", "path.open(mode='ab')", "path.open(mode)",
     "image.save(name)", "shutil.copy(a, b)", "draft.replace(path)", "wave.open(name, 'wb')"],
)  # fmt: skip
def test_the_search_finds_the_usual_ways(line):
    assert ways_of_writing(line)
