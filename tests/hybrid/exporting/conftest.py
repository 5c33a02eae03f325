import pytest

import hybrid
from tests.made import MODELS


@pytest.fixture
def indexed(tmp_path):
    """Indexes the test's folder, and gives the library with a function that makes a moment of a file by its name."""
    with hybrid.Library(tmp_path / "library", skip=MODELS) as library:

        def index():
            library.index(tmp_path)
            files = {file.path: file.id for file in library.files()}

            def moment(name, start=0.0, end=1.0, track=None):
                path = str(tmp_path / name)
                return hybrid.Clip(path, start, end, start, file=files[path], track=track)

            return library, moment

        yield index
