import pytest

from support.own_programs import MANY


@pytest.fixture(scope="session")
def latin(tmp_path_factory):
    (file := tmp_path_factory.mktemp("programs") / "latin.pl").write_text(MANY)
    return file
