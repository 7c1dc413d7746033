"""Opens an attachment (text, CSV, JSON, xlsx or zip) as a draft with tabs of text."""

import html
import io
import zipfile
from collections.abc import Sequence
from pathlib import PurePosixPath

from bot.core.errors import UserError
from bot.core.rating import RatingSource
from bot.files import archives, sheets
from bot.imports import export_reader, json_exports, limits, xlsx
from bot.imports.draft import Draft, Tab

_LETTERBOXD_FILES = ("ratings.csv", "watched.csv", "watchlist.csv", "diary.csv")
_NOT_THE_MEMBERS_HISTORY = {"deleted", "orphaned", "likes", "lists"}
_TRAKT_FILES = ("ratings-movies", "watched-movies", "watchlist", "lists-watchlist")
_OTHER_SPREADSHEETS = (".ods", ".numbers", ".xls", ".xlsb")
_SAVE_AS = "I can't read that kind of spreadsheet. Save it as CSV or xlsx, and attach that."


def open_file(name: str, data: bytes) -> Draft:
    limits.check_bytes(len(data))
    if name.lower().endswith(_OTHER_SPREADSHEETS):
        raise UserError(_SAVE_AS)
    if data.startswith(archives.ZIP_SIGNATURE) or name.lower().endswith((".zip", ".xlsx")):
        draft = _open_archive(data)
    else:
        draft = _open_text(name, data)
    limits.check(len(draft.tabs), limits.MAX_TABS, "tabs")
    if draft.source != RatingSource.OWN_EXPORT:  # which may be a zip of 100,000 reviews
        limits.check_bytes(sum(len(tab.text) for tab in draft.tabs))
    return draft


def _open_archive(data: bytes) -> Draft:
    with archives.open_zip(io.BytesIO(data), limits.MAX_UNPACKED) as archive:
        if xlsx.is_workbook(archive):
            return Draft(xlsx.tabs_of(data))
        if any(path == "content.xml" or path.endswith((".iwa", *_OTHER_SPREADSHEETS)) for path in archive.namelist()):
            raise UserError(_SAVE_AS)
        return _open_export(archive)


def _open_export(archive: zipfile.ZipFile) -> Draft:
    wanted = _files_to_read(archive.namelist())
    parts = [_open_text(PurePosixPath(path).name, archive.read(path)) for path in wanted]
    for part in parts:
        if part.source == RatingSource.OWN_EXPORT:  # its tab is in a form of its own, so it can't be read with others
            return part
    reviews = str(PurePosixPath(wanted[0]).with_name("reviews.csv"))
    has_reviews = reviews in archive.namelist() and reviews not in wanted and b"\n" in archive.read(reviews).strip()
    return Draft([tab for part in parts for tab in part.tabs], parts[0].source, has_unread_reviews=has_reviews)


def _files_to_read(paths: Sequence[str]) -> list[str]:
    """Choose the files to read from a zip. Never Letterboxd's profile.csv, which holds personal details."""
    readable = [path for path in paths if path.lower().endswith((".csv", ".json")) and "__MACOSX" not in path]
    from_trakt = [
        path for path in readable if path.endswith(".json") and PurePosixPath(path).name.startswith(_TRAKT_FILES)
    ]
    wanted = _from_letterboxd(readable) or from_trakt
    if wanted:
        return wanted
    if len(readable) == 1 and not readable[0].lower().endswith("profile.csv"):
        return readable
    raise UserError("That zip isn't a Letterboxd or Trakt export. Attach the file with your ratings by itself.")


def _from_letterboxd(paths: Sequence[str]) -> list[str]:
    wanted = {}
    for name in paths:
        path = PurePosixPath(name.lower())
        if path.name in _LETTERBOXD_FILES and _NOT_THE_MEMBERS_HISTORY.isdisjoint(path.parts):
            wanted[path.name] = name
    if "ratings.csv" in wanted:
        wanted.pop("diary.csv", None)  # the diary is only a stand-in for the ratings
    return list(wanted.values())


def _open_text(name: str, data: bytes) -> Draft:
    text = sheets.decode(data)
    if _is_json(name, text):
        return json_exports.open_json(name, text)
    ours = export_reader.open_csv(name, text)
    if ours:
        return ours
    if name.lower().endswith(".md") or "\n|" in text:  # Markdown may write a star as &#11088;
        text = html.unescape(text)
    return Draft([Tab(name, text)])


def _is_json(name: str, text: str) -> bool:
    """Say whether a file is JSON. A bracket alone doesn't settle it, since a title may start with one."""
    if not text.lstrip().startswith(("[", "{")):
        return False
    return name.lower().endswith(".json") or '":' in text[:200]
