"""Making anyone's text safe to show."""

from __future__ import annotations


def visible(text: str, keep: str = "") -> str:
    """`text` with every character that could steer a terminal or break a document spelled out."""
    if (text.replace(keep, "") if keep else text).isprintable():
        return text
    return "".join(one if one.isprintable() or one in keep else ascii(one)[1:-1] for one in text)


def visible_if_text(value: object) -> object:
    """Jinja's `finalize`: it spells out the control characters of each text, but not those of a macro's own markup."""
    return visible(value) if type(value) is str else value
