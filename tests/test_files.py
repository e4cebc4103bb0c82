import os

import pytest

from setsight.files import write_atomically


@pytest.mark.parametrize(("mode", "expected"), [({}, 0o644), ({"mode": 0o600}, 0o600)])
def test_a_file_gets_the_usual_permissions_or_private_ones_and_nothing_is_left_beside_it(tmp_path, mode, expected):
    before = os.umask(0o022)
    try:
        write_atomically(tmp_path / "a", b"whole", **mode)
    finally:
        os.umask(before)
    assert [(path.read_bytes(), path.stat().st_mode & 0o777) for path in tmp_path.iterdir()] == [(b"whole", expected)]
