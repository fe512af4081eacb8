"""Bytes to text, for files saved by any editor on any system."""

import codecs

_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def decode(data: bytes) -> str:
    """Read UTF-8, UTF-16, UTF-32 or Windows' Western encoding. Every line comes back ending in LF."""
    for encoding in (*_wide_encodings(data), "utf-8-sig", "cp1252"):
        try:
            return normalise(data.decode(encoding))
        except UnicodeDecodeError:
            continue
    return normalise(data.decode("latin-1"))


def normalise(text: str) -> str:
    """Drop a byte order mark, and end every line in LF."""
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _wide_encodings(data: bytes) -> list[str]:
    marked = [encoding for mark, encoding in _BYTE_ORDER_MARKS if data.startswith(mark)]
    # Without a mark, UTF-16 shows itself by a zero in every other byte.
    even, odd = data[0:200:2], data[1:200:2]
    if odd.count(0) > 0.8 * len(odd) and 0 not in even:
        marked.append("utf-16-le")
    if even.count(0) > 0.8 * len(even) and 0 not in odd:
        marked.append("utf-16-be")
    return marked
