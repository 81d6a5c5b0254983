"""Getting the recordings out of a damaged class file, and naming each one that is lost.

A class file lists everything twice: in a table, and in that table's index. Either list can stand in for the
other. A recording counts as recovered only if its audio matches its checksum.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from hnbapp import limits, saving
from hnbapp.arrays import Floats
from hnbapp.errors import DamagedClassError, InputError
from hnbapp.progress import Progress, part, silent, steps
from hnbapp.speech.classes import pages
from hnbapp.speech.classes.class_file import ClassFile, decode, digest
from hnbapp.speech.classes.class_store import damaged, raw_file
from hnbapp.speech.classes.enrolment import EnrolmentOutcome
from hnbapp.speech.classes.pages import Blob, Page, PageFile
from hnbapp.speech.classes.roster import Recording, Speaker, printable

_DIGEST_LENGTH = 64
_ROW_HEADER_BITS = 8 * 20
# Between the start of a row and its checksum lie its header and its label, which is a file's name.
_LONGEST_ROW_START = 1100


@dataclass(frozen=True)
class _Entry:
    """What both lists say of a recording."""

    id: int
    speaker: int
    digest: str

    def is_nearly(self, other: "_Entry") -> bool:
        """Whether at most one field differs. Any two fields belong to one recording alone."""
        differences = [self.id != other.id, self.speaker != other.speaker, self.digest != other.digest]
        return sum(differences) <= 1


@dataclass(frozen=True)
class _Row:
    entry: _Entry
    label: str
    page: Page
    audio: Blob


@dataclass
class _Lists:
    """All that can be read of the tables and their indexes."""

    pages: list[Page]
    rows: dict[_Entry, _Row] = field(default_factory=dict)
    indexed: list[_Entry] = field(default_factory=list)
    names: list[tuple[int, str]] = field(default_factory=list)
    indexed_names: list[tuple[int, str]] = field(default_factory=list)
    highest_id: int = 0
    """Of any recording that the class has ever held."""

    def read(self) -> None:
        for page in self.pages:
            if page.kind == pages.TABLE_LEAF:
                self._read_table(page)
            elif page.kind in (pages.INDEX_LEAF, pages.INDEX_BRANCH):
                self._read_index(page)

    def spellings(self, speaker: int) -> list[str]:
        """The speaker's name as each list has it: once if they agree, and not at all if both lost it."""
        in_table = [name for number, name in self.names if number == speaker]
        in_index = [name for number, name in self.indexed_names if number == speaker]
        found = [name for name in in_table if name in in_index] or in_table + in_index
        legible = [name for name in found if name == printable(name) and "\ufffd" not in name]
        return [printable(name) for name in legible or found if printable(name)]

    def may_be_incomplete(self) -> bool:
        """Whether the table and its index have both lost pages."""
        whole = {page.number for page in self.pages if len(page.content) == len(self.pages[0].content)}
        branches = [page for page in self.pages if page.kind in (pages.TABLE_BRANCH, pages.INDEX_BRANCH)]
        broken = {page.kind for page in branches if not whole.issuperset(page.children())}
        table_is_broken = pages.TABLE_BRANCH in broken or not self.rows
        return table_is_broken and (pages.INDEX_BRANCH in broken or not self.indexed)

    def _read_table(self, page: Page) -> None:
        for start in page.cell_starts():
            row = _row_at(page, start)
            if row:
                self.rows[row.entry] = row
            match page.table_row(start):
                case [int(speaker), None, str(name), int()]:
                    self.names.append((speaker, name))
                case [_, "recordings", int(highest_id)]:
                    self.highest_id = highest_id

    def _read_index(self, page: Page) -> None:
        for start in page.cell_starts():
            match page.index_entry(start):
                case [int(speaker), str(checksum), int(number)] if len(checksum) == _DIGEST_LENGTH:
                    self.indexed.append(_Entry(number, speaker, checksum))
                case [str(name), int(speaker)]:
                    self.indexed_names.append((speaker, name))


class DamagedClass:
    """The undamaged recordings of a damaged file, as a roster. ``losses`` names all the others."""

    def __init__(self, path: Path, progress: Progress = silent) -> None:
        self.path = path
        self.losses: list[str] = []
        self.notes: list[str] = []
        self._rows: dict[Recording, _Row] = {}
        self._by_name: dict[str, list[Recording]] = {}
        self._names: dict[int, str] = {}
        with raw_file(path) as raw:
            file = PageFile(raw)
            self._lists = _Lists(list(file.tree_pages()))
            self._lists.read()
            recordings = _paired(self._lists)
            for (row, entry), _ in steps(recordings, progress):
                self._recover(file, row, entry)
            self._note_unlisted(len(recordings))
        if not self._rows and not self.losses:
            raise InputError(
                f"{path.name} is too damaged to rescue, and was left as it is. Use another copy of it."
            )

    @property
    def title(self) -> str:
        return self.path.stem

    def speakers(self) -> list[Speaker]:
        return [
            Speaker(place + 1, name, place, tuple(recordings))
            for place, (name, recordings) in enumerate(self._by_name.items())
        ]

    def pcm(self, recording: Recording) -> bytes:
        with raw_file(self.path) as raw:
            pcm = _whole_audio(PageFile(raw), self._rows[recording], {recording.digest})
        if pcm is None:
            raise damaged(self.path)
        return pcm

    def samples(self, recording: Recording) -> Floats:
        return decode(self.pcm(recording))

    def report(self, outcome: EnrolmentOutcome) -> None:
        if not self.losses:
            outcome.notes.append(f"{self.path.name} is damaged, but all its recordings are whole.")
        else:
            whole = f"{len(self._rows)} of its recordings {'is' if len(self._rows) == 1 else 'are'} whole"
            outcome.notes.append(f"{self.path.name} is damaged. {whole}.")
        outcome.notes += self.notes
        outcome.problems += self.losses

    def _recover(self, file: PageFile, listed: _Row | None, entry: _Entry) -> None:
        """``entry`` is the index's or, where that has none, the row's own."""
        name = self._owner(entry, listed)
        for row in [listed] if listed else _search(self._lists.pages, entry):
            pcm = _whole_audio(file, row, {row.entry.digest, entry.digest})
            if pcm is not None:
                recording = Recording(len(self._rows) + 1, row.label, digest(pcm))
                self._rows[recording] = row
                self._by_name.setdefault(name, []).append(recording)
                return
            listed = row
        which = f"“{listed.label}”" if listed else f"number {entry.id}"
        self.losses.append(f"{name}'s recording {which} in {self.path.name} is lost.")

    def _owner(self, entry: _Entry, row: _Row | None) -> str:
        """A recording is never given to a speaker on a guess."""
        claimed = sorted({entry.speaker, row.entry.speaker if row else entry.speaker})
        known = [speaker for speaker in claimed if self._lists.spellings(speaker)] or claimed[:1]
        names = [self._name_of(speaker) for speaker in known]
        if row and len(names) > 1:
            self.notes.append(
                f"“{row.label}” is either {names[0]}'s or {names[1]}'s, so it stands apart. Listen to it."
            )
        return " or ".join(names)[: limits.MAX_NAME_LENGTH]

    def _name_of(self, speaker: int) -> str:
        if speaker not in self._names:
            spellings = self._lists.spellings(speaker)
            taken = {name.casefold() for name in self._names.values()}
            free = [name for name in spellings if name.casefold() not in taken]
            name = free[0] if free else f"Speaker {speaker}"
            if not free:
                self.notes.append(f"The name of {name} is lost. Rename that speaker.")
            elif len(free) > 1:
                self.notes.append(f"The name {name} may be misspelt. The file also has it as {free[1]}.")
            self._names[speaker] = name
        return self._names[speaker]

    def _note_unlisted(self, listed: int) -> None:
        """A cut can take a recording out of both lists."""
        accounted = {name for speaker in self._names for name in self._lists.spellings(speaker)}
        everyone = sorted({speaker for speaker, _ in self._lists.names + self._lists.indexed_names})
        for speaker in everyone:
            spellings = self._lists.spellings(speaker)
            if spellings and accounted.isdisjoint(spellings):
                self.losses.append(f"All of {spellings[0]}'s recordings in {self.path.name} are lost.")
        unlisted = self._lists.highest_id - listed
        if unlisted > 0 and self._lists.may_be_incomplete():
            self.losses.append(
                f"Part of the list of recordings in {self.path.name} is missing, so up to {unlisted} more "
                "are lost, whose labels are not known."
            )


def open_or_salvage(path: Path, outcome: EnrolmentOutcome, progress: Progress) -> ClassFile | DamagedClass:
    try:
        return ClassFile.open(path, part(progress, 0, 0.5))
    except DamagedClassError:
        source = DamagedClass(path, part(progress, 0.5, 1))
        source.report(outcome)
        return source


def rescue(path: Path, new: Path, outcome: EnrolmentOutcome, progress: Progress = silent) -> ClassFile:
    """Copy the undamaged recordings to a class at ``new``. ``outcome.problems`` names the lost ones."""
    with saving.protecting(lambda: [path]), ClassFile.building(new) as target:
        source = DamagedClass(path, part(progress, 0, 0.3))
        source.report(outcome)
        whole = [(speaker.name, each) for speaker in source.speakers() for each in speaker.recordings]
        if not whole:
            raise InputError("\n".join([f"Nothing in {path.name} could be rescued.", *source.losses]))
        for (name, recording), _ in steps(whole, part(progress, 0.3, 1)):
            added = target.add(name, recording.label, source.pcm(recording))
            if added:
                outcome.added.append((name, added))
    return ClassFile(new)


def _row_at(page: Page, start: int) -> _Row | None:
    # SQLite stores the column `id` as NULL, because it is the row's own id.
    match page.table_row(start):
        case [int(number), None, int(speaker), str(label), str(checksum), Blob() as audio]:
            return _Row(_Entry(number, speaker, checksum), printable(label), page, audio)
    return None


def _paired(lists: _Lists) -> list[tuple[_Row | None, _Entry]]:
    """Each recording once, oldest first: its row if that was found, and its entry."""
    indexed = dict.fromkeys(lists.indexed)
    unmatched = [entry for entry in indexed if entry not in lists.rows]
    pairs: list[tuple[_Row | None, _Entry]] = []
    for entry, row in lists.rows.items():
        twin = None if entry in indexed else next(filter(entry.is_nearly, unmatched), None)
        if twin:
            unmatched.remove(twin)
            pairs.append((row, twin))
        else:
            pairs.append((row, entry))
    pairs += [(None, entry) for entry in unmatched]
    return sorted(pairs, key=lambda pair: pair[1].id)


def _search(tree_pages: list[Page], entry: _Entry) -> Iterator[_Row]:
    """Rows that may be this entry's, when the way to the row or the row's header is damaged."""
    for page in tree_pages:
        place = page.content.find(entry.digest.encode())
        if place < 0 or page.kind in (pages.INDEX_LEAF, pages.INDEX_BRANCH):
            continue
        earliest = max(0, place - _LONGEST_ROW_START)
        rows = [_row_at(page, start) for start in range(earliest, place)]
        for start in page.cell_starts():
            if earliest <= start < place:
                bits = range(8 * start, min(8 * start + _ROW_HEADER_BITS, 8 * place))
                rows += [_row_at(page.with_bit_flipped(bit), start) for bit in bits]
        yield from (row for row in rows if row and row.entry == entry)


def _whole_audio(file: PageFile, row: _Row, checksums: set[str]) -> bytes | None:
    return next((pcm for pcm in file.readings(row.page, row.audio) if digest(pcm) in checksums), None)
