CREATE TABLE meta (name TEXT PRIMARY KEY, value) WITHOUT ROWID;

-- One row for each content. revision is 0 until it is analysed, then the library's version at its last change.
CREATE TABLE files (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    digest TEXT NOT NULL UNIQUE,
    size INTEGER NOT NULL,
    revision INTEGER NOT NULL DEFAULT 0,
    info TEXT,
    recipes TEXT NOT NULL DEFAULT '{}',
    problems TEXT NOT NULL DEFAULT '[]',
    shots INTEGER NOT NULL DEFAULT 0,
    words INTEGER NOT NULL DEFAULT 0,
    language TEXT NOT NULL DEFAULT '',
    transcript TEXT NOT NULL DEFAULT '',
    catalogue TEXT NOT NULL DEFAULT '{}'
);
CREATE INDEX files_by_revision ON files (revision);

-- Paths are bytes, since a file's name need not be valid text.
CREATE TABLE paths (
    path BLOB PRIMARY KEY,
    file INTEGER NOT NULL REFERENCES files ON DELETE CASCADE,
    stamp TEXT NOT NULL,
    subtitles TEXT NOT NULL
) WITHOUT ROWID;
CREATE INDEX paths_by_file ON paths (file);
CREATE TABLE failures (path BLOB PRIMARY KEY, cause TEXT NOT NULL) WITHOUT ROWID;

-- The parts of a record, each as JSON with plain arrays.
CREATE TABLE parts (
    file INTEGER NOT NULL REFERENCES files ON DELETE CASCADE,
    name TEXT NOT NULL,
    data BLOB NOT NULL,
    UNIQUE (file, name)
);
CREATE TABLE thumbnails (
    file INTEGER NOT NULL REFERENCES files ON DELETE CASCADE,
    time REAL NOT NULL,
    image BLOB NOT NULL,
    UNIQUE (file, time)
);
CREATE TABLE shot_names (
    name TEXT PRIMARY KEY,
    file INTEGER NOT NULL REFERENCES files ON DELETE CASCADE,
    number INTEGER NOT NULL,
    UNIQUE (file, number)
) WITHOUT ROWID;
CREATE TABLE learned_lemmas (language TEXT, form TEXT, lemma TEXT, PRIMARY KEY (language, form)) WITHOUT ROWID;

-- What people add. It refers to content and time, never to shots, so it outlives re-indexing.
CREATE TABLE corrections (
    id INTEGER PRIMARY KEY,
    file INTEGER REFERENCES files ON DELETE CASCADE,
    time REAL,
    wrong TEXT NOT NULL,
    correct TEXT NOT NULL
);
CREATE TABLE labels (
    concept TEXT NOT NULL,
    file INTEGER NOT NULL REFERENCES files ON DELETE CASCADE,
    start REAL NOT NULL,
    end REAL NOT NULL,
    present INTEGER NOT NULL,
    origin TEXT NOT NULL,
    box TEXT,
    UNIQUE (concept, file, start, end)
);
CREATE TABLE concepts (
    name TEXT PRIMARY KEY,
    description TEXT NOT NULL,
    parent TEXT NOT NULL,
    removed INTEGER NOT NULL DEFAULT 0,
    detector BLOB
);
CREATE TABLE basket (
    file INTEGER NOT NULL REFERENCES files ON DELETE CASCADE,
    start REAL NOT NULL,
    end REAL NOT NULL,
    time REAL NOT NULL,
    UNIQUE (file, start, end)
);
CREATE TABLE searches (name TEXT PRIMARY KEY, query TEXT NOT NULL);
CREATE TABLE history (query TEXT NOT NULL UNIQUE);
