"""Every command, screen action and Python call, on the footage's library and on one of 100,000 shots."""

import shutil
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import hybrid
from benchmarks.bench import HYBRID, Bench, Result, seconds, timed
from benchmarks.generate import generated
from benchmarks.screen import opened

# In order, since some need what an earlier one made.
COMMANDS = (
    "search said:copyright",
    "search a rabbit in a meadow",
    "search concept:outdoors",
    "search looks:shot1_17",
    "search like:shot1_17",
    "search seen:rabbit | more shot1_17",
    "search seen[at=left]:rabbit",
    "search camera pans left",
    "search sound:music",
    "search speaker:1 said:copyright",
    "people list",
    "search face:{face}",
    "people name {face} Ada --pick 1",
    "search Ada",
    "speakers list",
    "sounds teach mine shot1_17",
    "search sound:mine",
    "basket add mine said:copyright -n 3",
    "export --basket mine -o {work}/log.md --force",
    "transcript {file} --format txt",
    "backup {work}/backup.sqlite --force",
    "shots {file}",
    "transcript {file}",
    "export concept:outdoors -o {work}/cut.otio --force",
    "export concept:outdoors -o {work}/sheet.png --force",
    "catalogue {work}/catalogue.csv",
    "correct copyright copyleft",
    "search said:copyleft",
    "concepts list",
    "concepts add kite",
    "concepts label kite shot1_17",
    "concepts propose kite",
    "concepts train kite",
    "clusters --again",
    "clusters",
    "clusters --map {work}/map.png --force",
    "run {work}/ten.tsv",
    "status --files",
    "check",
    "doctor",
    "erase faces",
    "remove {file} --yes",
)
_FOUND = r"\d ms"
# What is timed, the keys before it, its own keys, what shows that it is done, and the keys back to the hits.
ACTIONS = (
    ("A search", "/", "\x1b[200~a rabbit in a meadow\x1b[201~\r", _FOUND, ""),
    ("The next page", "", "\x1b[6~", r"number \d\d", "\x1b[H"),
    ("More like this", "", "+", _FOUND, "u"),
    ("Looks like this", "", "l", _FOUND, "u"),
    ("Means the same", "", "m", _FOUND, "u"),
    ("Whole files", "", "g", "best of each file", "g"),
    ("The list", "", "v", r"\d:\d\d–\d", "v"),
    ("The basket", "b", "B", "in all", "q"),
    ("The reader", "", "r", r"\d words?|\d shots?", "q"),
    ("People", "", "F", "groups. This one", "q"),
    ("Compare", "", "c", r"●[2-5] (?!marks)", "q"),
    ("Themes", "", "k", "Tab goes to the shots", "q"),
    ("The first shot to label", "nsky\r", "\r", "offering", ""),
    ("A label, and the next shot", "", "n", "1 no", "q"),
    ("The library", "", "i", r"\d files, ", "q"),
    ("Help", "", "?", "arrows to scroll", "q"),
)

# Run in order in one process. `hit`, `face` and `file` are taken from the library first.
CALLS = (
    *(f"library.search({line.removeprefix('search ')!r})" for line in COMMANDS[:10]),
    "library.query('said:copyright').hits(None)",
    "library.people.all()",
    "library.people.faces_of(face)",
    "library.search(library.people.term_for(face))",
    "library.search(f'face:{face.shot} | more {face.shot}')",
    "library.search('sound:music | more shot1_17')",
    "library.people.name(face, 'Ada')",
    "library.search('Ada')",
    "speaker = library.speakers.of(file)[0].speaker",
    "library.speakers.same_voice(file, speaker)",
    "library.speakers.name(file, speaker, 'Bo')",
    "library.search('speaker:Bo')",
    "library.sounds.teach('mine', ['shot1_17'])",
    "library.search('sound:mine')",
    "library.reading(file).find('copyright')",
    "library.quotation(hit)",
    "library.trimmer(hit).moved(hybrid.Clip.of(hit), 'in', 'word', 1)",
    "library.baskets.add([hit])",
    "hybrid.export(library, library.baskets.moments(), work / 'cut.otio', force=True)",
    "library.picture_of(hit)",
    "library.completions()",
    "library.suggestions()",
    "library.overview()",
    "library.status()",
    "library.correct('copyright', 'copyleft')",
    "library.search('said:copyleft')",
    "library.corrections()",
    "library.concepts.add('kite')",
    "library.concepts.label('kite', ['shot1_17'])",
    "library.concepts.proposals('kite')",
    "library.concepts.train('kite')",
    "library.concepts.clusters(again=True)",
)


def _on_both(bench: Bench, measure: Callable[[Path, str], dict[str, float]]) -> Iterator[Result]:
    sides = []
    if not (bench.work / "everything").exists():
        bench.library("footage", bench.data / "footage").close()
        shutil.copytree(bench.work / "footage", bench.work / "everything")
    small = bench.library("everything", bench.data / "footage", with_="faces,speakers,sounds", **bench.model_copies)
    for library in (small, generated(bench, 100_000)):
        file = next(file.path for file in library.files() if file.words)
        library.close()
        sides.append(measure(Path(shutil.copytree(library.path, bench.fresh("copy"))), file))
    for what, taken in sides[0].items():
        yield Result(what, seconds(taken), f"100,000 shots: {seconds(sides[1][what])}")


def commands(bench: Bench) -> Iterator[Result]:
    captions = [row["caption"] for row in bench.table("msrvtt200/captions.tsv")[:10]]
    (bench.work / "ten.tsv").write_text("".join(f"{at}\t{text}\n" for at, text in enumerate(captions, 1)))

    def measure(library: Path, file: str) -> dict[str, float]:
        (bench.work / "catalogue.csv").write_text(f"file,date\n{file},2020\n")
        with hybrid.Library(library) as opened_library:
            face = opened_library.search("framing:close", 1)[0].shot
        return {
            "`{}`".format(line.format(file="FILE", face="SHOT", work="").replace(" /", " ").replace("|", "\\|")): timed(
                [
                    *HYBRID,
                    *(word.format(file=file, face=face, work=bench.work) for word in line.split()),
                    "--library",
                    library,
                ]
            )[0]
            for line in COMMANDS
        }

    return _on_both(bench, measure)


def actions(bench: Bench) -> Iterator[Result]:
    def measure(library: Path, file: str) -> dict[str, float]:
        times = {}
        with opened("--library", library) as terminal:

            def press(keys: str) -> None:
                for key in [keys] if keys.startswith("\x1b") else keys:
                    terminal.until("", key)
                    terminal.rest(0.4)

            terminal.rest(6)
            press("\r")
            for what, before, keys, done, back in ACTIONS:
                press(before)
                times[what] = terminal.until(done, keys)
                terminal.rest(3 if what == "Themes" else 1)
                press(back)
                terminal.rest(0.5)
        return times

    return _on_both(bench, measure)


def calls(bench: Bench) -> Iterator[Result]:
    def measure(path: Path, file: str) -> dict[str, float]:
        times = {}
        with hybrid.Library(path) as library:
            names = {"hybrid": hybrid, "library": library, "work": bench.work, "file": library.find_files([file])[0].id}
            names["hit"] = library.search("the copyright of a film")[0]
            names["face"] = library.people.faces_in(library.search("framing:close", 1)[0].shot)[0]
            for call in CALLS:
                began = time.perf_counter()
                exec(call, names)
                times["`{}`".format(call.replace("library.", "").replace("|", "\\|"))] = time.perf_counter() - began
        return times

    return _on_both(bench, measure)
