"""A small course, students' answers to it, and the forms in which a class arrives."""

import csv
import io
import tarfile
import zipfile

SUITE = """\
:- begin_tests(lists).
test(double, D == [2,4]) :- double([1,2], D).
test(double_none, D == []) :- double([], D).
test(total, T == 6) :- total([1,2,3], T).
:- end_tests(lists).
"""
DOUBLE = "double([], []).\ndouble([X|Xs], [Y|Ys]) :- Y is 2 * X, double(Xs, Ys).\n"
SOUND = DOUBLE + "total(Xs, T) :- sum_list(Xs, T).\n"
COUNTS = DOUBLE + "total(Xs, T) :- length(Xs, T).\n"  # it passes two of the three tests
PDF = b"%PDF-1.4\n\x00\xff"
HEADER = [
    *("Identifier", "Full name", "Status", "Grade", "Maximum grade"),
    *("Last modified (submission)", "Last modified (grade)", "Feedback comments"),
]


def write_all(folder, files):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(as_bytes(content))
    return folder


def as_bytes(content):
    return content if isinstance(content, bytes) else content.encode()


def zipped(files, method=zipfile.ZIP_DEFLATED):
    """A key is a name or a `ZipInfo`."""
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def zip_link(name):
    entry = zipfile.ZipInfo(name)
    entry.external_attr = 0o120777 << 16
    return entry


def tarred(files, mode="w:gz", **attributes):
    """The attributes are given to the last entry."""
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode=mode) as archive:
        for index, (name, content) in enumerate(files.items(), 1):
            entry = tarfile.TarInfo(name)
            entry.size = len(as_bytes(content))
            for key, value in attributes.items() if index == len(files) else ():
                setattr(entry, key, value)
            archive.addfile(entry, io.BytesIO(as_bytes(content)))
    return data.getvalue()


def moodle_zip(students, separator="/"):
    """`students` maps a name and a number to files. With the separator `_` it is Moodle's flat layout."""
    return zipped(
        {
            f"{name}_{number}_assignsubmission_file{separator}{file}": content
            for (name, number), files in students.items()
            for file, content in files.items()
        }
    )


def worksheet_rows(people, maximum="20,00"):
    when = "Monday, 5 May 2025, 3:00 PM"
    return [HEADER, *([f"Participant {id}", name, "Submitted", "", maximum, when, "-", ""] for name, id in people)]


def csv_bytes(rows, encoding="utf-8-sig", **form):
    text = io.StringIO()
    csv.writer(text, **form).writerows(rows)
    return text.getvalue().encode(encoding)


def read_csv(path):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))
