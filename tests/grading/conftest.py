import pytest

from pybridge import check

from support import default_options
from support.projects import write


@pytest.fixture
def checked(tmp_path):
    """Checks a project against a suite. `teacher` and `student` are the files that lie beside each."""

    def run(project, suite, *, name="t.plt", teacher=(), student=(), **options):
        for folder, files in (("course/suite", teacher), ("student", student)):
            for file, text in dict(files).items():
                write(tmp_path / folder, text, file)
        path = tmp_path / "course/suite" if suite is None else write(tmp_path / "course/suite", suite, name)
        return check(write(tmp_path / "student", project, "mine.pl"), suite=path, **default_options() | options)

    return run
