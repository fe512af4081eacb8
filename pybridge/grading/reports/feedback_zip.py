"""The students' pages as an archive for Moodle's "Upload multiple feedback files in a zip"."""

from __future__ import annotations

import io
import re
import zipfile
from collections.abc import Mapping

FLAT = "_"  # the layout that every version of Moodle takes


def feedback_zip(pages: Mapping[tuple[str, int], str], layout: str) -> bytes:
    """`pages` is by name and participant number. `layout` is what stands before a file's own name in the download.

    Moodle splits an entry's name at underscores and reads only the number. It passes over a file whose name starts
    with a dot or a tilde. The archive has no dates, so that the same pages always give the same bytes.
    """
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for (student, participant), page in pages.items():
            name = re.sub(r"[^\w '()-]|_", " ", student).strip()[:60] or "Participant"
            entry = zipfile.ZipInfo(f"{name}_{participant}_assignsubmission_file{layout}feedback.html")
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, page.encode(errors="backslashreplace"), zipfile.ZIP_DEFLATED)
    return data.getvalue()
