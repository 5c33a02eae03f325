"""Find moments in recordings by what is said and what is seen.

    import hybrid

    library = hybrid.Library("my-library")
    library.index(["~/Videos"])
    for hit in library.search("rocket on the launch pad", limit=5):
        print(hit.path, hit.time)

Each public name is imported on first use, so a command pays only for what it needs.
"""

lazy from hybrid import evaluation
lazy from hybrid.api.background import BackgroundIndexer
lazy from hybrid.api.library import Library
lazy from hybrid.api.machine import fetch_models, machine_facts, model_states
lazy from hybrid.api.overview import Entry
lazy from hybrid.api.people import Face, Person
lazy from hybrid.api.settings import OPTIONS, Settings
lazy from hybrid.api.speakers import Speaker
lazy from hybrid.base.bugs import BugError
lazy from hybrid.base.errors import HybridError, MediaError, QueryError, UsageError, suggestion
lazy from hybrid.base.places import given_path, settings_path
lazy from hybrid.base.progress import Progress
lazy from hybrid.base.records import Box, Clip, Hit, Shot, Transcript, Word
lazy from hybrid.base.times import clock, parse_time
lazy from hybrid.concepts.themes import Cluster
lazy from hybrid.exporting.formats import export
lazy from hybrid.exporting.pictures import cluster_colour
lazy from hybrid.exporting.trimming import Trimmer
lazy from hybrid.formats.captions import captions, cues_of
lazy from hybrid.formats.reading import Reading
lazy from hybrid.formats.tables import csv_text
lazy from hybrid.formats.textfiles import printable
lazy from hybrid.media.glyphs import text_cells
lazy from hybrid.media.outputs import check_output, new_file
lazy from hybrid.media.pictures import pictures_from
lazy from hybrid.media.playing import play, player_name
lazy from hybrid.pipeline.folder_watch import FolderWatch
lazy from hybrid.pipeline.index_report import IndexReport
lazy from hybrid.search.channels import CHANNELS
lazy from hybrid.search.language import lex, parse, term
lazy from hybrid.search.results import Results
lazy from hybrid.search.stages import STAGES
lazy from hybrid.store.baskets import Baskets
lazy from hybrid.store.corrections import Correction
lazy from hybrid.store.files import File
lazy from hybrid.store.labels import Label
lazy from hybrid.store.removal import Removal
lazy from hybrid.syntax.tree import COMBINING, OPERATIONS, Example, Group, Query, Stage, Term, rewritten, terms_of

__version__ = "0.5.0"
__all__ = [
    "CHANNELS",
    "COMBINING",
    "OPERATIONS",
    "OPTIONS",
    "STAGES",
    "BackgroundIndexer",
    "Baskets",
    "Box",
    "BugError",
    "Clip",
    "Cluster",
    "Correction",
    "Entry",
    "Example",
    "Face",
    "File",
    "FolderWatch",
    "Group",
    "Hit",
    "HybridError",
    "IndexReport",
    "Label",
    "Library",
    "MediaError",
    "Person",
    "Progress",
    "Query",
    "QueryError",
    "Reading",
    "Removal",
    "Results",
    "Settings",
    "Shot",
    "Speaker",
    "Stage",
    "Term",
    "Transcript",
    "Trimmer",
    "UsageError",
    "Word",
    "captions",
    "check_output",
    "clock",
    "cluster_colour",
    "csv_text",
    "cues_of",
    "evaluation",
    "export",
    "fetch_models",
    "given_path",
    "lex",
    "machine_facts",
    "model_states",
    "new_file",
    "parse",
    "parse_time",
    "pictures_from",
    "play",
    "player_name",
    "printable",
    "rewritten",
    "settings_path",
    "suggestion",
    "term",
    "terms_of",
    "text_cells",
]
