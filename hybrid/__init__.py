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
lazy from hybrid.base.errors import HybridError, MediaError, QueryError, UsageError, suggestion
lazy from hybrid.base.places import given_path, settings_path
lazy from hybrid.base.progress import Progress
lazy from hybrid.base.records import Box, Clip, Hit, Shot, Word
lazy from hybrid.base.times import clock
lazy from hybrid.channels import CHANNELS
lazy from hybrid.concepts.labels import Label
lazy from hybrid.concepts.themes import Cluster
lazy from hybrid.exporting.formats import export
lazy from hybrid.exporting.pictures import cluster_colour
lazy from hybrid.formats.captions import captions, cues_of
lazy from hybrid.formats.tables import csv_text
lazy from hybrid.formats.textfiles import printable
<<<<<<< HEAD
lazy from hybrid.store.files import File
lazy from hybrid.store.indexer import IndexReport
lazy from hybrid.media.outputs import new_file
=======
lazy from hybrid.library.corrections import Correction
lazy from hybrid.store.files import File
lazy from hybrid.library.indexer import IndexReport
lazy from hybrid.media.outputs import check_output, new_file
>>>>>>> screen
lazy from hybrid.media.pictures import pictures_from
lazy from hybrid.media.playing import play, player_name
lazy from hybrid.search.results import Results
lazy from hybrid.api.settings import Settings
lazy from hybrid.syntax.lexer import lex
lazy from hybrid.syntax.parser import parse
lazy from hybrid.syntax.tree import COMBINING, OPERATIONS, Example, Group, Query, Stage, Term, term, terms_of

__version__ = "0.3.0"
__all__ = [
    "CHANNELS",
    "COMBINING",
    "OPERATIONS",
    "BackgroundIndexer",
    "Box",
    "Clip",
    "Cluster",
    "Correction",
    "Example",
    "File",
    "Group",
    "Hit",
    "HybridError",
    "IndexReport",
    "Label",
    "Library",
    "MediaError",
    "Progress",
    "Query",
    "QueryError",
    "Results",
    "Settings",
    "Shot",
    "Stage",
    "Term",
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
    "pictures_from",
    "play",
    "player_name",
    "printable",
    "settings_path",
    "suggestion",
    "term",
    "terms_of",
]
