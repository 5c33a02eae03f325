"""The `Library`: the way in to everything that is stored."""

import copy
import os
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import Any, Literal, Self

from hybrid.api.settings import Settings, default_library
from hybrid.api.snapshots import Snapshots
from hybrid.base.errors import QueryError, UsageError
from hybrid.base.places import given_path
from hybrid.base.progress import Progress, Report, silent
from hybrid.base.records import Clip, Hit, Shot, Transcript, Word
from hybrid.modalities.table import MODALITIES
from hybrid.pipeline.holdings import Holdings
from hybrid.pipeline.timeline import FIRST_LOOK
from hybrid.store.baskets import Baskets
from hybrid.store.database import Database
from hybrid.store.files import File, file_at, read_files, revision_of, shot_count
from hybrid.store.notebook import Notebook
lazy from hybrid.api.concepts import Concepts
lazy from hybrid.api.correcting import add_correction, list_corrections, undo_correction
lazy from hybrid.api.indexing import machines, optional_parts, run_index
lazy from hybrid.api.overview import Entry, entries, suggestions
lazy from hybrid.api.people import People
lazy from hybrid.api.sounds import Sounds
lazy from hybrid.api.speakers import Speakers
lazy from hybrid.concepts.neighbours import prepare_large_library
lazy from hybrid.exporting.log import quotation
lazy from hybrid.exporting.trimming import Trimmer
lazy from hybrid.formats.reading import Reading
lazy from hybrid.media.outputs import new_file
lazy from hybrid.modalities.transcripts import main_words, microphones
lazy from hybrid.modalities.words import final_transcripts
lazy from hybrid.models.loaded import LoadedModels
lazy from hybrid.models.runtime import Runtime
lazy from hybrid.pipeline.checking import check
lazy from hybrid.pipeline.current_parts import complete_migration
lazy from hybrid.pipeline.erasing import erase
lazy from hybrid.pipeline.findings import Findings
lazy from hybrid.pipeline.folder_watch import FolderWatch
lazy from hybrid.pipeline.gaps import gap_in
lazy from hybrid.pipeline.index_report import IndexReport
lazy from hybrid.pipeline.outside import analyse_alone
lazy from hybrid.pipeline.planning import RunRequest
lazy from hybrid.scoring.examples import example_rows
lazy from hybrid.scoring.snapshot import Snapshot
lazy from hybrid.search.channels import CHANNELS, channel_named
lazy from hybrid.search.language import parse
lazy from hybrid.search.planner import plan
lazy from hybrid.search.results import Results
lazy from hybrid.store.catalogue import import_catalogue
lazy from hybrid.store.corrections import Correction
lazy from hybrid.store.migration import migrate
lazy from hybrid.store.parts import read_still
lazy from hybrid.store.recordings import read_failures, read_folders, read_recordings
lazy from hybrid.store.removal import Removal, path_matcher, plan_removal, remove
lazy from hybrid.store.status import status
lazy from hybrid.syntax.tree import Example, Group, Query, Term, as_query, terms_of

_MAY_NEED_A_GRAPH = 2000  # shots; below this an unchanged library is left alone, without importing NumPy
_READINGS_KEPT = 8
type Path = str | os.PathLike[str]


class Library:
    """A folder that holds what is known of some recordings. It is made when something is first stored.

    `options` are those of `Settings`. `progress` is called during long work. One object may be
    shared by threads, and it sees what other processes add.
    """

    def __init__(self, path: Path | None = None, *, progress: Report = silent, **options: Any) -> None:
        self.path = given_path(default_library() if path is None else path).absolute()
        self.settings = Settings.load(**options)
        self.progress = progress
        self._loaded: LoadedModels | None = None
        self.database = Database(self.path, self._migrate)
        self.holdings = Holdings(self.database, MODALITIES, self._models)
        self.baskets = Baskets(self.database, self.said_in)
        self.notebook = Notebook(self.database, self.baskets)
        self._readings = lru_cache(_READINGS_KEPT)(self._reading)
        self._snapshots = Snapshots(self.holdings, self._report)
        self.lock = self._snapshots.lock

    def _migrate(self, database: Database) -> None:
        self._report(Progress("Bringing the library up to date"))
        migrate(database)
        complete_migration(Holdings(database, MODALITIES, self._models))
        self._report(Progress("Bringing the library up to date", 1, 1))

    def _report(self, progress: Progress) -> None:
        self.progress(progress)

    def _models(self) -> LoadedModels:
        """Searches run their models on the processor, since starting a GPU takes longer than a query does."""
        self._loaded = self._loaded or LoadedModels(Runtime(report=self._report))
        return self._loaded

    def close(self) -> None:
        with self.lock:
            self._snapshots.forget()
            self._loaded = None
            self.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def index(
        self,
        paths: Path | Iterable[Path] | None = None,
        *,
        exclude: Sequence[str] | None = None,
        again: Sequence[str] | str = (),
        only: Collection[str] | None = None,
        quick: bool = False,
        with_: Sequence[str] | str = (),
        **options: Any,
    ) -> IndexReport:
        """Add new and changed files, and fill in what is missing. A file that fails is reported, not raised.

        With no `paths`, those of earlier runs are looked at again. Globs to `exclude` join those that the library
        remembers, and an empty list forgets them. The parts named in `again` are made anew. `only` narrows the run to
        some changed paths, as `watch` gives them. If `quick`, it stops after the first look. `with_` switches
        on some of faces, speakers and sounds, for this run and all later ones.
        """
        listed = [paths] if isinstance(paths, str | os.PathLike) else paths
        named = None if listed is None else [str(given_path(path)) for path in listed]
        exclude = [exclude] if isinstance(exclude, str) else exclude
        result = run_index(
            self.holdings,
            named,
            copy.replace(self.settings, **options),
            exclude,
            again,
            self._report,
            only,
            quick=quick,
            with_=with_,
        )
        if result.indexed or shot_count(self.database) > _MAY_NEED_A_GRAPH:
            with self._snapshots.working() as runner:
                prepare_large_library(runner.snapshot)
        return result

    def folders(self) -> list[str]:
        """The paths that have been given to `index`."""
        return read_folders(self.database)

    def watch(self, paths: Iterable[Path] | None = None) -> FolderWatch:
        """Iterate over it for the paths that change in these folders, or in those of earlier runs. `close` it after."""
        named = self.folders() if paths is None else [os.path.abspath(given_path(path)) for path in paths]
        return FolderWatch(list(filter(os.path.exists, named)), str(self.path))

    def snapshot(self) -> Snapshot:
        return self._snapshots.current()

    @property
    def version(self) -> int:
        """Grows whenever a search might give another result."""
        return self.database.version

    def query(
        self,
        query: str | Term | Group | Query,
        *,
        exact: bool = False,
        merge: bool = True,
        per_file: int | None = None,
        depth: int | None = None,
    ) -> Results:
        """The whole ranking, to be read page by page. Give a `depth` if you will read no more hits than that."""
        tree = parse(query) if isinstance(query, str) else as_query(query)
        try:
            steps = plan(tree, None if per_file else depth, exact=exact)
            with self._snapshots.working() as runner:
                return Results(tree, runner.snapshot, *runner.run(steps, exact=exact), merge=merge, per_file=per_file)
        except QueryError as error:
            raise error.within(query if isinstance(query, str) else str(tree)) from None

    def expect(self, queries: Iterable[Query]) -> None:
        """Say which queries come next, so that their texts are encoded side by side, while others are answered."""
        texts: dict[str, list[str]] = {}
        for term in (term for query in queries for term in terms_of(query)):
            texts.setdefault(term.field, []).append(term.text)
        with self._snapshots.working() as runner:
            for field, own in texts.items():
                if expect := channel_named(field).expect:
                    expect(runner.snapshot, own)

    def search(
        self,
        query: str | Term | Group | Query,
        limit: int | None = 20,
        *,
        exact: bool = False,
        merge: bool = True,
        per_file: int | None = None,
        group: Literal["shot", "file"] = "shot",
    ) -> list[Hit]:
        """The best moments, or with `group="file"` each file's best. A mistake raises `QueryError`."""
        return self.query(
            query, exact=exact, merge=merge, per_file=1 if group == "file" else per_file, depth=limit
        ).hits(limit)

    def moments(self, shots: Iterable[str]) -> list[Hit]:
        """Shots by their ids, as hits with no score. An id that this library lacks is left out."""
        snapshot = self.snapshot()
        rows = [row for row in map(snapshot.row_of, shots) if row is not None]
        return snapshot.hits(rows, [0.0] * len(rows))

    @property
    def lexicon_name(self) -> str:
        """Two libraries, or one at two times, give the same name only if their concepts are the same."""
        lexicon = self.snapshot().lexicon
        return f"{len(lexicon)}-{lexicon.identity}"

    def shots_named_by(self, example: Example) -> list[str]:
        """The ids of the shots that an example names. A file outside the library has none."""
        snapshot = self.snapshot()
        return list(map(snapshot.shot_id, example_rows(snapshot, example) or ()))

    def files(self) -> list[File]:
        return read_files(self.database)

    def media_paths(self) -> Iterator[str]:
        """Every place where a recording of this library was seen."""
        for file in self.files():
            yield from file.paths

    def file(self, file: int) -> File:
        if not (found := read_files(self.database, file)):
            raise UsageError(f"There is no file {file} in this library.")
        return found[0]

    def file_named(self, name: str, place: str = "") -> File | None:
        """A file as a table names it: by path, name or stem. If several fit, the error starts with `place`."""
        return self.snapshot().finder.find(name, place)

    def shots(self, file: int | Path) -> list[Shot]:
        """The shots of a file, by its id or path. One that is not indexed is analysed, and nothing is stored."""
        stored = self._stored(file) if isinstance(file, int) or not self.settings.shots else None
        if stored and not isinstance(file, int) and FIRST_LOOK in stored.options:
            stored = None
        shots = (stored or self._analysed(file, ["shots"])).timeline.shots
        number = self._id(file) if stored else None
        return (
            [shot._replace(shot=shot.shot or f"shot{number}_{at}") for at, shot in enumerate(shots, 1)]
            if number
            else shots
        )

    def transcripts(self, file: int | Path) -> list[Transcript]:
        """One for each of a file's sound tracks and languages, the main one first, with corrections.

        A file that is not indexed is analysed, and nothing is stored.
        """
        stored = self._stored(file)
        found = final_transcripts(stored) if stored else []
        if isinstance(file, int) or found or (stored and (stored.has("speech") or not stored.info.has_sound)):
            return found
        return final_transcripts(self._analysed(file, ["subtitles", "speech", "speakers"]))

    def transcript(self, file: int | Path, track: int | None = None) -> list[Word]:
        """The words of a file's main sound track, or of another, in whatever languages they are said."""
        return list(self.reading(file, track).words)

    def reading(self, file: int | Path, track: int | None = None) -> Reading:
        """A file's words in sentences and paragraphs. `str` gives them as text."""
        return (
            self._readings(file, track, revision_of(self.database, file))
            if isinstance(file, int)
            else self._reading(file, track, 0)
        )

    def _reading(self, file: int | Path, track: int | None, revision: int | None) -> Reading:
        every = self.transcripts(file)
        stands_alone = track and track not in microphones(every)
        transcripts = [one for one in every if stands_alone and one.track == track] or every
        return Reading(main_words(transcripts), transcripts[0].language if transcripts else "")

    def said_in(self, moment: Hit | Clip) -> str:
        reading = self.reading(moment.file, moment.track)
        return reading.text(reading.between(moment.start, moment.end))

    def quotation(self, moment: Hit | Clip) -> str:
        """What is said in a moment, with who says it, the file's name and the time."""
        return quotation(moment, self.reading(moment.file, moment.track))

    def trimmer(self, moment: Hit | Clip) -> Trimmer:
        return Trimmer(self.file(moment.file), self.reading(moment.file, moment.track), self.shots(moment.file))

    def _id(self, file: int | Path) -> int | None:
        return file if isinstance(file, int) else file_at(self.database, str(given_path(file)))

    def _stored(self, file: int | Path) -> Findings | None:
        recording = read_recordings(self.database, number).get(number) if (number := self._id(file)) else None
        if recording and recording.is_listed:
            return self.holdings.findings(recording)
        if isinstance(file, int):
            raise UsageError(f"There is no file {file} in this library.")
        return None

    def _analysed(self, file: int | Path, parts: list[str]) -> Findings:
        path, request = (
            str(given_path(str(file))),
            RunRequest(MODALITIES, self.settings.named, {*self.settings.skip, *self.holdings.switched_off}, ()),
        )
        return analyse_alone(self.holdings, path, parts, request, machines(self.settings), self._report)

    def thumbnail(self, file: int, time: float) -> bytes | None:
        """A WebP picture of the shot showing at `time`; None for a file with no picture."""
        return read_still(self.database, file, "thumbnails", self.snapshot().frame_standing_for(file, time))

    def picture_of(self, moment: Hit | Clip) -> bytes | None:
        """A WebP picture from inside a moment, as near to its best instant as there is one."""
        return self.thumbnail(moment.file, self.snapshot().frame_inside(moment))

    def correct(self, wrong: str, right: str, file: int | None = None, time: float | None = None) -> int:
        """Replace misheard words: everywhere, in one file, or once near `time`. Returns how many places changed."""
        return add_correction(self.holdings, wrong, right, file, time)

    def corrections(self) -> list[Correction]:
        """The corrections, oldest first."""
        return list_corrections(self.holdings)

    def undo_correction(self, id: int) -> None:
        undo_correction(self.holdings, id)

    def import_catalogue(self, path: Path) -> tuple[int, list[str]]:
        """Attach a table's columns to files. Returns how many files it reached, and the names that matched none."""
        return import_catalogue(self.database, given_path(path))

    @cached_property
    def concepts(self) -> Concepts:
        return Concepts(self.database, self._snapshots)

    @cached_property
    def people(self) -> People:
        return People(self._snapshots)

    @cached_property
    def speakers(self) -> Speakers:
        return Speakers(self.holdings)

    @cached_property
    def sounds(self) -> Sounds:
        return Sounds(self._snapshots)

    def switches(self) -> dict[str, bool]:
        """Whether each of faces, speakers and sounds is switched on."""
        off = self.holdings.switched_off
        return {name: name not in off for name in MODALITIES.optional}

    def erase(self, parts: Sequence[str] | str) -> int:
        """Switch off faces, speakers or sounds, and delete what they found. Returns how many files had any."""
        with self.lock:
            self._snapshots.forget()
            return erase(self.holdings, optional_parts(MODALITIES, "erase", parts), self._report)

    def completions(self) -> dict[str, Mapping[str, str]]:
        """For each field that takes a name, those that it knows here, each with a hint."""
        snapshot = self.snapshot()
        return {name: channel.values(snapshot) for name, channel in CHANNELS.items() if channel.values}

    def status(self) -> dict[str, Any]:
        """Counts, the options that the library keeps, and for each part that may be skipped how many files lack it."""
        off = self.holdings.switched_off
        wanted = [one for one in MODALITIES if one.name not in off]
        skipped = {f"{one.name}_skipped": len(gap_in(self.database, one).missing) for one in wanted if one.is_skippable}
        unused = {option.name for name in off for option in MODALITIES[name].options}
        options = {name: value for name, value in self.holdings.options.items() if name not in unused}
        return (
            status(self.database)
            | skipped
            | {"with": ",".join(one.name for one in wanted if one.is_optional)}
            | options
        )

    def overview(self) -> list[Entry]:
        """Every recording with its state, those that are waiting or failed too."""
        return entries(self.holdings)

    def suggestions(self, count: int = 6) -> list[str]:
        """Queries that find something here."""
        return suggestions(self.snapshot(), self.concepts, count)

    def failures(self) -> dict[str, str]:
        """The files that could not be indexed, each with its cause."""
        return read_failures(self.database)

    def find_files(self, patterns: Iterable[str]) -> list[File]:
        """Indexed files by path, folder or glob."""
        is_named = path_matcher([str(given_path(pattern)) for pattern in patterns])
        return [file for file in self.files() if any(map(is_named, file.paths))]

    def plan_removal(self, patterns: Iterable[Path] = (), *, offline: bool = False, replaced: bool = False) -> Removal:
        """What `remove` would forget: the copies at these paths, folders or globs, and recordings left with none."""
        named = [str(given_path(pattern)) for pattern in patterns]
        return plan_removal(self.database, named, offline=offline, replaced=replaced)

    def remove(self, files: Iterable[File] | Removal, *, replaced: bool = False) -> None:
        """Forget files with all that was done to them, and with `replaced` the earlier cuts of edited files."""
        if not isinstance(files, Removal):
            files = plan_removal(self.database, whole=[file.id for file in files], offline=False, replaced=replaced)
        remove(self.database, files)

    def backup(self, path: Path, *, force: bool = False) -> None:
        """Write all that the library holds to one file. That is safe while others use it."""
        if not self.database.exists:
            raise UsageError(f"There is no library at {self.path}.")
        with new_file(path, force=force, spare=self.media_paths()) as draft:
            self.database.copy_to(draft)

    def check(self) -> list[dict[str, Any]]:
        """Verify the store and the indexes, repair what can be, and return what was wrong."""
        with self.lock:
            self._snapshots.forget()
            return check(self.holdings, self._report)
