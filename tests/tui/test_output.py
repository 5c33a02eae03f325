import csv
import io
import json
import re

import pytest

from tui.output import emit

NAMES = ["a\x1b]0;x\x07.mp4", "a\x9b2J\r.mp4", "a\u202e\u2066.mp4", 'two\nlines\t, "é".mp4']


@pytest.mark.parametrize("kind", ["csv", "json", "jsonl", "markdown", "latex", "table"])
def test_no_format_hands_a_names_controls_to_a_pipe(capsys, kind):
    emit([{"path": name, "all": [name], NAMES[0]: 1} for name in NAMES], kind)
    assert not re.search("[\x07\x1b\r\x9b\u202e\u2066]", capsys.readouterr().out)


def test_a_program_gets_every_name_back(capsys):
    emit([{"path": name} for name in NAMES], "csv")
    out, err = capsys.readouterr()
    cells = [row["path"] for row in csv.DictReader(io.StringIO(out))]
    assert [re.sub(r"\\u(\w{4})", lambda code: chr(int(code[1], 16)), cell) for cell in cells] == NAMES
    assert (cells[-1], "6 control characters" in err) == (NAMES[-1], True)
    emit([{"path": name} for name in NAMES], "json")
    assert [row["path"] for row in json.loads(capsys.readouterr().out)] == NAMES
