"""Every kind of frame source. `by_name.open_source` opens one from what `--source` says."""

PHONE = "phone"


def is_phone(source: str) -> bool:
    return source.lower() == PHONE


def is_browser(source: str) -> bool:
    return source.lower() == "browser"
