import json
import os

import pytest

from setsight.errors import ConfigError, SetsightError
from setsight.files import load_versioned, write_atomically


@pytest.mark.parametrize(("mode", "expected"), [({}, 0o644), ({"mode": 0o600}, 0o600)])
def test_a_file_gets_the_usual_permissions_or_private_ones_and_nothing_is_left_beside_it(tmp_path, mode, expected):
    before = os.umask(0o022)
    try:
        write_atomically(tmp_path / "a", b"whole", **mode)
    finally:
        os.umask(before)
    assert [(path.read_bytes(), path.stat().st_mode & 0o777) for path in tmp_path.iterdir()] == [(b"whole", expected)]


def test_the_file_is_synced_and_then_each_folder_that_has_a_new_name_in_it(tmp_path, monkeypatch):
    path, synced = tmp_path / "new/newer/a", []
    monkeypatch.setattr(os, "fsync", lambda descriptor: synced.append((os.fstat(descriptor).st_ino, path.exists())))
    write_atomically(path, b"whole")
    assert synced == [(one.stat().st_ino, one != path) for one in (path, *path.parents[:3])]


def test_a_folder_that_cannot_be_opened_as_on_windows_is_no_failure(tmp_path, monkeypatch):
    def refuse_folders(path, flags, *arguments, real=os.open, **options):
        if path == tmp_path:
            raise PermissionError
        return real(path, flags, *arguments, **options)

    monkeypatch.setattr(os, "open", refuse_folders)
    write_atomically(tmp_path / "a", b"whole")
    assert (tmp_path / "a").read_bytes() == b"whole"


class TooNewError(SetsightError):
    pass


def load(path):
    return load_versioned(
        path, "list", 2, lambda stored: stored["names"].upper(), "delete it", failure=ConfigError, too_new=TooNewError
    )


@pytest.mark.parametrize("version", [1, 2])
def test_a_versioned_file_opens_in_each_format_up_to_the_newest(tmp_path, version):
    (tmp_path / "a").write_text(json.dumps({"format": version, "names": "ann"}), "utf-8-sig")
    assert load(tmp_path / "a") == "ANN"


@pytest.mark.parametrize(
    "content",
    [
        *(b"", b"\xff{", b"[]", b"{}", b'{"format": 1}', b'{"format": 1, "names": 3}'),
        *(b'{"format": %s, "names": "ann"}' % version for version in (b"0", b"null", b'"one"', b"NaN", b"1e999")),
        pytest.param(b"[" * 100_000, id="nested"),
    ],
)
def test_a_damaged_file_is_named_with_the_advice(tmp_path, content):
    (tmp_path / "a").write_bytes(content)
    with pytest.raises(ConfigError, match=r"/a: damaged: delete it$"):
        load(tmp_path / "a")


def test_a_newer_file_and_one_that_cannot_be_read_are_not_called_damaged(tmp_path):
    (tmp_path / "a").write_text('{"format": 3, "laid out": "otherwise"}')
    with pytest.raises(TooNewError, match="a: list format 3 needs a newer setsight"):
        load(tmp_path / "a")
    with pytest.raises(ConfigError, match="is a directory"):
        load(tmp_path)
