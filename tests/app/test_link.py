import os

import pytest
from typer.testing import CliRunner

from setsight.app import link
from setsight.cli import app
from setsight.config import load
from setsight.errors import SetsightError
from setsight.web.token import load_token, token_path
from tests.app.qr import scanned

NETWORK = '[web]\nenabled = true\nhost = "0.0.0.0"\nname = "table.test"\n'


@pytest.fixture(autouse=True)
def service(tmp_path, monkeypatch):
    """Gives the path of the service's token. The user has no config of their own."""
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    monkeypatch.setattr(load, "SYSTEM_CONFIG", tmp_path / "config.toml")
    monkeypatch.setattr(link, "SERVICE_STATE", tmp_path / "service")
    load.SYSTEM_CONFIG.write_text(NETWORK)
    link.SERVICE_STATE.mkdir()
    return link.SERVICE_STATE / token_path().name


def printed(*arguments, charset="utf-8"):
    return CliRunner(charset=charset).invoke(app, ["link", *arguments], catch_exceptions=False).stdout.splitlines()


def test_the_services_link_has_the_services_token_and_scans(service):
    token = load_token(service)
    first, *code = printed()
    assert first == scanned(code) == f"https://table.test:8182/?token={token}"
    assert not token_path().exists()


def test_another_config_has_the_token_that_watch_will_use(service, tmp_path):
    (tmp_path / "mine.toml").write_text(NETWORK + "port = 9000")
    first, *_ = printed("--config", str(tmp_path / "mine.toml"))
    assert first == f"https://table.test:9001/?token={load_token(token_path())}"
    assert not service.exists()


def test_a_browser_as_the_camera_opens_the_view_to_the_network(service):
    load.SYSTEM_CONFIG.write_text('[camera]\nsource = "browser"')
    assert printed()[0].endswith(f":8182/?token={load_token(service)}")


def test_a_terminal_with_no_block_characters_still_gets_a_code():
    first, *code = printed(charset="ascii")
    assert scanned([line[::2].replace("#", "█") for line in code], halves=[0]) == first


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
def test_a_view_for_this_computer_alone_has_a_token_and_no_code(host, service):
    load.SYSTEM_CONFIG.write_text(NETWORK.replace("0.0.0.0", host))
    assert printed() == [f"http://127.0.0.1:8181/?token={load_token(service)}"]


@pytest.mark.parametrize(
    ("config", "cause"), [("", "web view is off: set enabled"), (NETWORK + "port = 0", "new link")]
)
def test_a_config_with_no_lasting_link_says_why(config, cause):
    load.SYSTEM_CONFIG.write_text(config)
    with pytest.raises(SetsightError, match=f"config.toml: .*{cause}"):
        printed()


def test_another_user_never_makes_a_token_that_the_service_could_not_read(service, monkeypatch):
    monkeypatch.setattr(os, "geteuid", lambda: service.parent.stat().st_uid + 1)
    with pytest.raises(SetsightError, match="made no token yet"):
        printed()
    assert not service.exists()


def test_a_user_who_may_not_read_the_token_is_told_to_use_sudo(service, monkeypatch):
    load_token(service)
    monkeypatch.setattr(os, "access", lambda path, mode: mode == os.F_OK)
    with pytest.raises(SetsightError, match="sudo setsight link"):
        printed()
