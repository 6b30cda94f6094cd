"""The addresses that an installation gives out: to phones in the room, and to the online sites."""

import socket

import ifaddr
import pytest

from rookery import environment
from rookery.operations import lan

WIFI, OTHER = "192.168.1.20", "10.0.0.2"


@pytest.mark.parametrize(
    ("adapters", "routed"),
    [
        ({"some0": OTHER, "wlan0": WIFI}, WIFI),
        ({"Ethernet": OTHER, "Hyper-V Virtual Ethernet Adapter": WIFI}, WIFI),
        ({"utun3": OTHER, "en0": WIFI}, OTHER),
        ({"WireGuard Tunnel": OTHER, "Intel(R) Wi-Fi 6": WIFI}, OTHER),
        ({"docker0": OTHER, "lo": "127.0.0.1", "wlan0": WIFI}, None),
        ({"VirtualBox Host-Only Adapter": OTHER, "Microsoft Wi-Fi Direct Virtual Adapter": WIFI}, None),
        ({"en5": "169.254.3.4", "bridge100": WIFI}, None),
    ],
    ids=["the route", "a bridged card", "a VPN", "a VPN on Windows", "a hotspot", "on Windows", "on a Mac"],
)
def test_phones_get_the_address_of_the_room(monkeypatch, adapters, routed):
    made_up = [ifaddr.Adapter(name, name, [ifaddr.IP(ip, 24, name)]) for name, ip in adapters.items()]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: made_up)
    monkeypatch.setattr(lan, "find_default_route_address", lambda: routed)
    assert lan.find_addresses()[0] == WIFI
    assert "127.0.0.1" not in lan.find_addresses()


def test_asking_for_the_route_sends_nothing(monkeypatch):
    with socket.socket(type=socket.SOCK_DGRAM) as stand_in:
        stand_in.bind(("127.0.0.1", 0))
        stand_in.settimeout(0.1)
        monkeypatch.setattr(lan, "_FAR_AWAY", stand_in.getsockname())
        assert lan.find_default_route_address() == "127.0.0.1"
        with pytest.raises(TimeoutError):
            stand_in.recv(1)


def test_having_no_default_route_is_no_error(monkeypatch):
    def unreachable(*arguments):
        raise OSError("Network is unreachable")

    monkeypatch.setattr(socket.socket, "connect", unreachable)
    assert lan.find_default_route_address() is None


@pytest.mark.parametrize(
    ("sender", "url", "contact"),
    [
        ("Zoë <zoe@example.org>", "https://ratings.example.org", "zoe@example.org"),
        ("", "https://ratings.example.org", "https://ratings.example.org"),
        ("rookery@localhost", "https://ratings.example.org", "https://ratings.example.org"),
        ("zoë@example.org", "http://192.168.1.20:8000", "none given"),
        ("", "http://laptop.local:8000", "none given"),
        ("", "", "none given"),
    ],
)
def test_the_online_sites_get_a_contact_that_can_be_reached_or_none(monkeypatch, sender, url, contact):
    monkeypatch.setenv("ROOKERY_MAIL_FROM", sender)
    assert environment.choose_contact(url) == contact


def test_mail_comes_from_the_sites_own_domain_by_default(monkeypatch):
    monkeypatch.setenv("ROOKERY_MAIL_FROM", "")
    assert environment.choose_sender("https://ratings.example.org") == "rookery@ratings.example.org"
    assert environment.choose_sender("http://192.168.1.20:8000") == "rookery@localhost"
