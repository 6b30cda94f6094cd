"""Finds the addresses of this computer that phones on the same network can reach."""

import socket
from ipaddress import ip_address

import ifaddr

# Reserved for documentation, so only the default route leads there.
_FAR_AWAY = "198.51.100.1", 9
# Names as Linux and macOS give them, and words from Windows's descriptions.
_TUNNEL_PREFIXES = "tun", "utun", "tap", "wg", "ppp", "ipsec", "zt"
_TUNNEL_WORDS = "vpn", "tunnel", "tailscale", "zerotier"
_VIRTUAL_PREFIXES = "docker", "podman", "br-", "veth", "virbr", "lxc", "lxd", "vbox", "vmnet"
_VIRTUAL_WORDS = "hyper-v", "virtualbox", "vmware"


def find_addresses() -> list[str]:
    """Return the IPv4 addresses, the likeliest first.

    That is the default route's, unless a VPN has taken the route. A hotspot may have no default route, and
    then the adapters' names decide.
    """
    routed = find_default_route_address()

    def rank(adapter: str, address: str) -> tuple[object, ...]:
        return (
            _is_named(adapter, _TUNNEL_PREFIXES, _TUNNEL_WORDS),
            address != routed,
            ip_address(address).is_link_local,
            _is_named(adapter, _VIRTUAL_PREFIXES, _VIRTUAL_WORDS),
            not ip_address(address).is_private,
            address,
        )

    found = [
        (adapter.nice_name.lower(), each.ip)
        for adapter in ifaddr.get_adapters()
        for each in adapter.ips
        if isinstance(each.ip, str) and not ip_address(each.ip).is_loopback
    ]
    return [address for _adapter, address in sorted(found, key=lambda each: rank(*each))]


def find_default_route_address() -> str | None:
    """Return this computer's address on the default route. Connecting a UDP socket sends nothing."""
    try:
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
            probe.connect(_FAR_AWAY)
            return str(probe.getsockname()[0])
    except OSError:
        return None


def _is_named(adapter: str, prefixes: tuple[str, ...], words: tuple[str, ...]) -> bool:
    return adapter.startswith(prefixes) or any(word in adapter for word in words)
