CREATE TABLE meta (name TEXT PRIMARY KEY, value) WITHOUT ROWID;

-- One row for each recording, whatever bytes and places it has had.
CREATE TABLE files (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    -- 0 until it has shots; then a new random number at each change, so that an index can prove what it was made from.
    revision INTEGER NOT NULL DEFAULT 0,
    info TEXT,
    -- What its parts are made from: a name for each of its picture, its sound and its subtitles.
    sources TEXT NOT NULL DEFAULT '{}',
    facts TEXT NOT NULL DEFAULT '{}',
    problems TEXT NOT NULL DEFAULT '[]',
    catalogue TEXT NOT NULL DEFAULT '{}',
    -- The recording whose place it took, until the two have been compared.
    predecessor INTEGER REFERENCES files ON DELETE SET NULL
);

-- The runs of bytes that hold a recording. They differ in their tags or their container, and not in their streams.
CREATE TABLE contents (
    digest TEXT PRIMARY KEY,
    file INTEGER NOT NULL REFERENCES files ON DELETE CASCADE,
    size INTEGER NOT NULL,
    streams TEXT,
    -- Seconds to add to the library's times to get this content's own.
    shift REAL NOT NULL DEFAULT 0
);
CREATE INDEX contents_by_file ON contents (file);

-- Paths are bytes, since a name need not be valid text. A displaced copy is one whose path holds something else now.
-- A recording with no copy at all was replaced by a new cut.
CREATE TABLE copies (
    path BLOB NOT NULL,
    file INTEGER NOT NULL REFERENCES files ON DELETE CASCADE,
    digest TEXT NOT NULL,
    stamp TEXT NOT NULL,
    displaced INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (path, file)
) WITHOUT ROWID;
CREATE INDEX copies_by_file ON copies (file);

-- Subtitle files, each with the copy that it lies beside. Of those with one role, such as .en.srt, one is chosen.
CREATE TABLE sidecars (
    file INTEGER NOT NULL REFERENCES files ON DELETE CASCADE,
    path BLOB NOT NULL,
    beside BLOB NOT NULL,
    digest TEXT NOT NULL,
    stamp TEXT NOT NULL,
    chosen INTEGER NOT NULL,
    PRIMARY KEY (file, path)
) WITHOUT ROWID;
CREATE TABLE failures (path BLOB PRIMARY KEY, cause TEXT NOT NULL) WITHOUT ROWID;
CREATE TABLE folders (path BLOB PRIMARY KEY) WITHOUT ROWID;

-- What one modality found in one recording. state is begun, done or failed. One that is done is searched while it
-- is current, which is while all that it was made from is unchanged.
CREATE TABLE parts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    file INTEGER NOT NULL REFERENCES files ON DELETE CASCADE,
    name TEXT NOT NULL,
    recipe TEXT NOT NULL,
    options TEXT NOT NULL,
    state TEXT NOT NULL DEFAULT 'begun',
    current INTEGER NOT NULL DEFAULT 0,
    -- How many stretches it has, or had at its bookmark.
    stretches INTEGER NOT NULL DEFAULT 0,
    bookmark BLOB,
    problems TEXT NOT NULL DEFAULT '[]',
    UNIQUE (file, name, recipe)
);
CREATE INDEX current_parts ON parts (name, file) WHERE current;
CREATE TABLE stretches (
    part INTEGER NOT NULL REFERENCES parts ON DELETE CASCADE,
    number INTEGER NOT NULL,
    data BLOB NOT NULL,
    UNIQUE (part, number)
);
CREATE TABLE stills (
    part INTEGER NOT NULL REFERENCES parts ON DELETE CASCADE,
    time REAL NOT NULL,
    checksum INTEGER NOT NULL,
    image BLOB NOT NULL,
    UNIQUE (part, time)
);
CREATE TABLE shot_names (
    name TEXT PRIMARY KEY,
    file INTEGER NOT NULL REFERENCES files ON DELETE CASCADE,
    number INTEGER NOT NULL,
    UNIQUE (file, number)
) WITHOUT ROWID;

-- What people add. It refers to a recording and a time, never to shots, so it outlives re-indexing.
CREATE TABLE corrections (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    file INTEGER REFERENCES files ON DELETE CASCADE,
    time REAL,
    wrong TEXT NOT NULL,
    correct TEXT NOT NULL,
    any_case INTEGER NOT NULL DEFAULT 0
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
CREATE INDEX labels_by_file ON labels (file);
CREATE TABLE concepts (
    name TEXT PRIMARY KEY,
    description TEXT NOT NULL,
    parent TEXT NOT NULL,
    removed INTEGER NOT NULL DEFAULT 0,
    detector BLOB
);
CREATE TABLE baskets (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE);
INSERT INTO baskets VALUES (1, 'basket');
CREATE TABLE moments (
    id INTEGER PRIMARY KEY,
    basket INTEGER NOT NULL REFERENCES baskets ON DELETE CASCADE,
    position INTEGER NOT NULL,
    file INTEGER NOT NULL REFERENCES files ON DELETE CASCADE,
    start REAL NOT NULL,
    end REAL NOT NULL,
    time REAL NOT NULL,
    track INTEGER,
    words TEXT NOT NULL DEFAULT '',  -- JSON: when the words that were searched for begin and end
    note TEXT NOT NULL DEFAULT '',
    UNIQUE (file, start, end, basket)
);
-- A name that someone gave to what a modality found at a time, such as a face or a voice.
CREATE TABLE names (
    modality TEXT NOT NULL,
    file INTEGER NOT NULL REFERENCES files ON DELETE CASCADE,
    start REAL NOT NULL,
    end REAL NOT NULL,
    box TEXT NOT NULL DEFAULT '',
    name TEXT NOT NULL,
    UNIQUE (file, modality, start, end, box)
);
CREATE TABLE searches (name TEXT PRIMARY KEY, query TEXT NOT NULL);
CREATE TABLE history (query TEXT NOT NULL UNIQUE);
