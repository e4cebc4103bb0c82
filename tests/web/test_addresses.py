"""Which ports are opened, and what the links call this computer."""

import asyncio
import socket

import ifaddr
import pytest
from starlette.responses import PlainTextResponse
from starlette.routing import Route

from harness.web.served import NETWORK, ask, eventually, token_in
from setsight.errors import SetsightError
from setsight.web import view
from setsight.web.address import Address, lan_address
from setsight.web.ports import listen, open_ports
from setsight.web.server import WebServer


@pytest.fixture
def adapters(monkeypatch):
    """The addresses of a computer called kitchen, each with the length of its network's prefix."""
    listed = []

    def get_adapters():
        ips = [ifaddr.IP(ip, int(bits), "") for ip, bits in (text.split("/") for text in ["127.0.0.1/8", *listed])]
        return [ifaddr.Adapter("", "", [ifaddr.IP(("fe80::1", 0, 2), 64, ""), ip]) for ip in ips]

    monkeypatch.setattr(ifaddr, "get_adapters", get_adapters)
    monkeypatch.setattr(socket, "gethostname", lambda: "Kitchen.home")
    return listed


@pytest.mark.parametrize(
    ("others", "home"),
    [
        (["10.8.0.6/24"], "192.168.1.20/24"),
        (["100.101.5.9/32", "10.64.3.7/32"], "10.0.0.23/24"),
        (["172.17.0.1/16", "192.168.56.1/24"], "10.0.0.23/24"),
        (["169.254.9.9/16"], "172.20.10.2/28"),
        ([], "10.42.0.1/24"),
    ],
    ids=["OpenVPN", "tunnels", "Docker and VirtualBox", "an unplugged port", "its own hotspot"],
)
def test_the_address_on_the_home_network_is_chosen(adapters, others, home):
    for adapters[:] in ([*others, home], [home, *others]):
        assert lan_address() == home.partition("/")[0]


@pytest.mark.parametrize(
    ("address", "link", "own_link"),
    [
        (Address("127.0.0.1", 81, None, "table.lan"), "http://127.0.0.1:81/", "http://127.0.0.1:81/"),
        (Address("::1", 81), "http://[::1]:81/", "http://[::1]:81/"),
        (Address("0.0.0.0", 81, 82), "https://192.0.2.5:82/", "http://127.0.0.1:81/"),
        (Address("::", 81, 82, "Table.lan"), "https://table.lan:82/", "http://127.0.0.1:81/"),
        (Address("192.0.2.5", 81, 82), "https://192.0.2.5:82/", "https://192.0.2.5:82/"),
    ],
)
def test_the_links_and_the_names_that_are_answered(adapters, address, link, own_link):
    adapters.append("192.0.2.5/24")
    assert (address.link(None), address.own_link(None)) == (link, own_link)
    for host in (address.host, "kitchen.local", "kitchen.local.", "192.0.2.5"):
        assert address.answers_to(host, reached_at="::ffff:192.0.2.5")
    assert not address.answers_to("192.0.2.6", reached_at="192.0.2.5")


@pytest.fixture
def on_every_address(monkeypatch):
    """The server believes that it listens on 0.0.0.0. Its sockets stay on this computer."""
    monkeypatch.setattr("setsight.web.ports.Address", lambda ip, *rest: Address("0.0.0.0", *rest))


def test_the_lcds_link_follows_a_new_address(adapters, on_every_address, serve, monkeypatch):
    monkeypatch.setattr(view, "LINK_SECONDS", 0.02)
    served = serve(host=NETWORK)
    ending = f":{served.address.https_port}/?token={token_in(served.view.server.guest_link)}"
    assert served.session.state.link == f"https://kitchen.local{ending}"
    adapters.append("192.0.2.5/24")
    assert eventually(lambda: served.session.state.link == f"https://192.0.2.5{ending}")


def test_a_port_in_use():
    with socket.create_server(("127.0.0.1", 0)) as other, pytest.raises(SetsightError, match="the port is in use"):
        listen("localhost", other.getsockname()[1])


def test_the_port_for_https_in_use_is_named_and_the_plain_one_is_let_go():
    with socket.create_server((NETWORK, 0)) as other:
        taken = other.getsockname()[1]
        cause = f"cannot serve HTTPS on {NETWORK}:{taken}: the port is in use"
        with pytest.raises(SetsightError, match=cause), open_ports(NETWORK, taken - 1):
            pass
        listen(NETWORK, taken - 1).close()


def test_the_selector_loop_serves_where_the_default_is_another(monkeypatch):
    class Proactor(asyncio.SelectorEventLoop):
        """Stands for the default loop of Windows, which closes a port when a connection is reset."""

    async def loop_in_use(request):
        return PlainTextResponse(str(type(asyncio.get_running_loop())))

    monkeypatch.setattr(asyncio.events, "new_event_loop", Proactor)
    with open_ports("127.0.0.1", 0) as ports, WebServer([Route("/", loop_in_use)], ports) as server:
        assert ask(server.link, "/").text == str(asyncio.SelectorEventLoop)
