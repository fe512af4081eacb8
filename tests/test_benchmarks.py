"""The benchmark reads the puzzles of a user's folder."""

from support import ROOT


def test_published_hashi_instances_are_parted_by_size_wherever_they_lie(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    import sets

    (tmp_path / "dataset/3").mkdir(parents=True)
    (tmp_path / "dataset/3/Hs_a.has").write_text("3 3 3\n 1  0  2 \n 0  0  0 \n 0  0  1 \n")
    (tmp_path / "Hs_b.has").write_text("3 3 2\n 1  0  1 \n 0  0  0 \n 0  0  0 \n")
    (tmp_path / "Hs_c.has").write_text("3 3 2\n 2  0  2 \n 0  0  0 \n 0  0  0 \n")
    (tmp_path / "towers_small.txt").write_text("nT\n")
    (tmp_path / "read_me.txt").write_text("These are puzzles.\n")
    found = [(work.name, work.kind, len(work.puzzles)) for work in sets.folder_sets(tmp_path)]
    assert found == [("towers small", "towers", 1), ("hashi 2 islands", "hashi", 2), ("hashi 3 islands", "hashi", 1)]
