"""Finding the students of a class, and unpacking their work safely. No Prolog runs here."""

import os
import struct
import sys
import tarfile
import tracemalloc
import zipfile

import pytest

from pybridge.grading.intake import archives
from pybridge.grading.intake.gathering import gather
from pybridge.grading.intake.names import page_names
from pybridge.grading.intake.students import open_class, select
from pybridge.grading.records import CheckError

from support import python
from support.classes import SOUND, moodle_zip, tarred, write_all, zip_link, zipped

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs links, or names that Windows forbids")


def gathered(tmp_path, source):
    """Each student's files and refusals, for a class that is a zip's bytes or a folder's files."""
    write_all(tmp_path / "in", {"class.zip": source} if isinstance(source, bytes) else source)
    (tmp_path / "desk").mkdir()
    with open_class(tmp_path / "in" / ("class.zip" if isinstance(source, bytes) else "")) as students:
        works = {one.name: gather(one, tmp_path / "desk" / str(at)) for at, one in enumerate(students)}
    assert sorted(os.listdir(tmp_path / "desk")) == sorted(work.home.name for work in works.values())
    return {name: ([work.shown(path) for path in work.files()], work.refusals) for name, work in works.items()}


def patched(data, offset, form, value):
    """A zip with one field changed in the first entry of its table of contents."""
    data = bytearray(data)
    struct.pack_into(form, data, data.index(b"PK\x01\x02") + offset, value)
    return bytes(data)


def nested(depth):
    return zipped({"p.pl": SOUND} if depth == 1 else {"in.zip": nested(depth - 1)})


@pytest.mark.parametrize("wrap", [None, "", "turma/"])
def test_each_entry_is_a_student_in_natural_order(tmp_path, wrap):
    files = {
        "s10.pl": SOUND,
        "s2/src/p.pl": SOUND,
        "s2/.git/hooks/old.pl": "",
        "A\u0301lvaro.tar.gz": tarred({"./p.pl": SOUND}),
        "ana.pl.txt": SOUND,
        "Bia.pl": SOUND,
        "Bia.zip": zipped({"__MACOSX/._p.pl": "", "a\\p.pl": SOUND}),
        "__MACOSX/._s10.pl": "",
        ".DS_Store": "",
    }
    source = files if wrap is None else zipped({"__MACOSX/._turma": ""} | {wrap + key: files[key] for key in files})
    assert [(name, files) for name, (files, _) in gathered(tmp_path, source).items()] == [
        ("Álvaro", ["Álvaro.tar.gz/p.pl"]),
        ("ana", ["ana.pl.txt"]),
        ("Bia.pl", ["Bia.pl"]),
        ("Bia.zip", ["Bia.zip/a/p.pl"]),
        ("s2", ["src/p.pl"]),
        ("s10", ["s10.pl"]),
    ]


@pytest.mark.parametrize("separator", ["/", "_/", "_"])
def test_moodles_layouts_give_the_same_work(tmp_path, separator):
    students = {
        ("Ana Silva", 12): {"p.pl": SOUND, "my_lib/aux.pl": ""},
        ("Ana Silva", 7): {"x_12_assignsubmission_file_p.pl": SOUND},
        ("Rui", 3): {"all.zip": zipped({"p.pl": SOUND})},
    }
    assert gathered(tmp_path, moodle_zip(students, separator)) == {
        "Ana Silva (7)": (["x_12_assignsubmission_file_p.pl"], []),
        "Ana Silva (12)": (["my_lib/aux.pl", "p.pl"], []),
        "Rui": (["all.zip/p.pl"], []),
    }


@pytest.mark.parametrize("ending", ["/onlinetext.html", "_onlinetext.html", ".html", ""])
def test_typed_text_is_the_same_students(tmp_path, ending):
    typed = "<p>p(X) :-<br>&nbsp; X &lt; 1.</p><p>q.</p>"
    source = zipped({f"Rui_3_assignsubmission_onlinetext{ending}": typed, "Rui_3_assignsubmission_file/p.pl": SOUND})
    assert gathered(tmp_path, source) == {"Rui": (["online text.txt", "p.pl"], [])}
    assert (tmp_path / "desk/0/online text.txt").read_text().strip() == "p(X) :-\n  X < 1.\nq."


def test_a_class_of_one_moodle_folder_is_not_unwrapped(tmp_path):
    assert list(gathered(tmp_path, moodle_zip({("Rui", 3): {"a.pl": "", "b.pl": ""}}))) == ["Rui"]


@pytest.mark.parametrize(("name", "encoding"), [("João", "utf-8"), ("João", "cp850"), ("José Müller", "cp437")])
def test_a_name_without_the_utf8_flag(tmp_path, name, encoding):
    raw = name.encode(encoding)
    source = zipped({"#" * len(raw) + ".pl": SOUND}).replace(b"#" * len(raw), raw)
    assert list(gathered(tmp_path, source)) == [name]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems allow only Unicode names")
def test_a_file_name_in_latin_1(tmp_path):
    assert gathered(tmp_path, {os.fsdecode(b"Jo\xe3o.pl"): SOUND}) == {"João": (["João.pl"], [])}


BAD_ARCHIVES = {
    "parent": (lambda: zipped({"p.pl": SOUND, "../../../escaped": ""}), "leads out of its folder"),
    "backslash": (lambda: zipped({"p.pl": SOUND, "..\\escaped": ""}), "leads out of its folder"),
    "absolute": (lambda: zipped({"p.pl": SOUND, "/escaped": ""}), "leads out of its folder"),
    "drive": (lambda: zipped({"p.pl": SOUND, "C:/escaped": ""}), "leads out of its folder"),
    "link": (lambda: zipped({"p.pl": SOUND, zip_link("q.pl"): "../1/good.pl"}), "q.pl is a link"),
    "tar parent": (lambda: tarred({"p.pl": SOUND, "a/../../escaped": ""}), "leads out of its folder"),
    "tar link": (lambda: tarred({"p.pl": SOUND, "q": ""}, type=tarfile.SYMTYPE, linkname=".."), "q is a link"),
    "hard link": (lambda: tarred({"p.pl": SOUND, "q": ""}, type=tarfile.LNKTYPE, linkname="p.pl"), "q is a link"),
    "pipe": (lambda: tarred({"p.pl": SOUND, "q": ""}, "w", type=tarfile.FIFOTYPE), "not an ordinary file"),
    "size": (lambda: patched(zipped({"p.pl": SOUND}), 24, "<I", archives.MOST_BYTES + 1), "more than 100 MB"),
    "false size": (lambda: patched(zipped({"p.pl": SOUND * 99}), 24, "<I", 10), "damaged"),
    "count": (lambda: zipped({f"{n}.pl": "" for n in range(archives.MOST_ENTRIES + 1)}), "more than 5,000 files"),
    "folders": (lambda: zipped({"a/" * 31 + "p.pl": SOUND}), "more than 30 deep"),
    "nesting": (lambda: nested(5), "nested more than 4 deep"),
    "password": (lambda: patched(zipped({"p.pl": SOUND}), 8, "<H", 1), "encrypted"),
    "method": (lambda: patched(zipped({"p.pl": SOUND}), 10, "<H", 9), "unusual method"),
    "cut short": (lambda: zipped({"p.pl": SOUND})[:-30], "damaged"),
    "tar cut short": (lambda: tarred({"p.pl": SOUND})[:-30], "damaged"),
    "no bytes": (lambda: b"", "damaged"),
    "rar": (lambda: b"Rar!\x1a\x07\x01\x00", "a RAR archive"),
    "7z": (lambda: b"7z\xbc\xaf\x27\x1c", "a 7z archive"),
    "long name": (lambda: zipped({"p.pl": SOUND, "n" * 300: ""}), "cannot be read or copied"),
    "file as folder": (lambda: zipped({"p.pl": SOUND, "p.pl/q.pl": ""}), "cannot be read or copied"),
}


@pytest.mark.parametrize(("make", "reason"), BAD_ARCHIVES.values(), ids=BAD_ARCHIVES)
def test_a_bad_archive_is_refused_for_that_student_alone(tmp_path, make, reason):
    found = gathered(tmp_path, {"bad.zip": make(), "good.pl": SOUND})
    files, [refusal] = found["bad"]
    assert (files, found["good"]) == ([], (["good.pl"], []))
    assert reason in refusal
    assert not list(tmp_path.rglob("escaped"))


def test_archives_at_the_limits_are_opened(tmp_path):
    source = {"a.zip": nested(4), "b.zip": zipped({"p.pl": SOUND}, zipfile.ZIP_BZIP2), "c.zip": tarred({"p.pl": SOUND})}
    assert [len(files) for files, _ in gathered(tmp_path, source).values()] == [1, 1, 1]
    assert {path.read_text() for path in (tmp_path / "desk").rglob("p.pl")} == {SOUND}


def test_the_limits_are_for_all_of_a_students_archives_together(tmp_path):
    half = zipped({f".git/{n}": "" for n in range(archives.MOST_ENTRIES // 2)} | {"p.pl": ""})
    assert gathered(tmp_path, {"ana/a.zip": half, "ana/b.zip": half}) == {
        "ana": (["a.zip/p.pl"], ["b.zip was refused: it holds more than 5,000 files"])
    }


def test_a_compressed_tar_is_never_expanded_in_memory(tmp_path):
    write_all(tmp_path, {"a.tgz": tarred({"zeros": bytes(30 * 2**20)})})
    tracemalloc.start()
    try:
        with pytest.raises(archives.Refused, match="unpacks to more than"):
            archives.unpack(tmp_path / "a.tgz", tmp_path / "out", archives.Allowance(size=1000))
        assert tracemalloc.get_traced_memory()[1] < 5 * 2**20
    finally:
        tracemalloc.stop()


def test_entries_with_one_name_are_all_kept_up_to_a_limit(tmp_path):
    source = {f"{count}.zip": zipped({"./" * n + "p.pl": "" for n in range(count)}) for count in (2, 51)}
    assert gathered(tmp_path, source) == {
        "2": (["2.zip/p (2).pl", "2.zip/p.pl"], []),
        "51": ([], ["51.zip was refused: it holds more than 50 files with one name"]),
    }


def test_an_encrypted_class_is_not_a_class_of_zeros(tmp_path):
    with pytest.raises(CheckError, match="encrypted with a password; unpack it first"):
        gathered(tmp_path, patched(zipped({"ana.pl": SOUND}), 8, "<H", 1))


def test_bad_entries_of_the_class_zip_cost_only_their_owners(tmp_path):
    files = {"t/ana/p.pl": SOUND, "t/ana/../../escaped": "", zip_link("t/eve.pl"): "rui.pl", "t/rui.pl": SOUND}
    found = gathered(tmp_path, zipped(files | {"../stray.pl": ""}))
    assert {name: (len(files), len(refusals)) for name, (files, refusals) in found.items()} == {
        "ana": (0, 1),
        "eve": (0, 1),
        "rui": (1, 0),
        "stray": (0, 1),
    }


@posix_only
def test_links_never_lead_out_of_a_students_folder(tmp_path):
    folder = write_all(tmp_path / "in", {"ana/p.pl": SOUND, "eve/src/own.pl": "own."})
    (folder / "eve/copied.pl").symlink_to("../ana/p.pl")
    (folder / "eve/all").symlink_to(folder)
    (folder / "eve/loop").symlink_to("loop")
    (folder / "eve/lib").symlink_to(folder / "eve/src")
    (folder / "mallory").symlink_to("ana")
    os.mkfifo(folder / "eve/pipe.pl")
    found = gathered(tmp_path, {})
    assert found["eve"][0] == ["src/own.pl"]
    assert [refusal.split()[0] for refusal in found["eve"][1]] == ["all", "copied.pl", "pipe.pl"]
    assert (tmp_path / "desk/1/lib/own.pl").resolve() == tmp_path / "desk/1/src/own.pl"
    assert found["mallory"] == ([], ["mallory was refused: it is a link, and links are not followed"])


def test_a_full_disk_is_not_the_students_fault(tmp_path, full_disk):
    write_all(tmp_path, {"a.zip": zipped({"p.pl": SOUND})})
    code = "from pybridge.grading.intake.archives import *; unpack(Path('a.zip'), Path(), Allowance())"
    assert python(code, cwd=tmp_path, preexec_fn=full_disk).stderr.splitlines()[-1].startswith("OSError")


def test_choosing_students_by_name(tmp_path):
    people = [("Ana Silva", 12), ("Ana Silva", 7), ("João", 3), ("joão", 4)]
    write_all(tmp_path, {"c.zip": moodle_zip({person: {"p.pl": ""} for person in people})})
    with open_class(tmp_path / "c.zip") as students:
        for name, expected in {"Ana Silva (7)": [7], "ana silva": [7, 12], "João": [3], "12": [12]}.items():
            assert [one.participant for one in select(students, [name])] == expected
        with pytest.raises(CheckError, match="no student Joãp; did you mean João"):
            select(students, ["Joãp"])


def test_every_student_has_a_page_of_their_own_on_any_system():
    names = ["index", "Index", "ana", "Ana", "a/b", "a_b", "a?b", "CON", "..", "é" * 300, "é" * 301, "João Sá (7)"]
    pages = page_names(names)
    assert len({page.casefold() for page in pages.values()} - {"index.html", "con.html"}) == len(names)
    assert all(len(page.encode()) < 255 and not set(page) & set("/?") and page[0] != "." for page in pages.values())
    assert pages["João Sá (7)"] == "João Sá (7).html"
