"""This machine's names and addresses, read from its interfaces without connecting anywhere."""

import socket
from ipaddress import IPv4Address

import ifaddr

# Bridges and tunnels have addresses that a classroom's devices cannot reach.
VIRTUAL_INTERFACES = ("br-", "docker", "tailscale", "tun", "utun", "vbox", "veth", "virbr", "vmnet")


def lan_addresses() -> list[str]:
    """The IPv4 addresses that other devices might reach, the likeliest first."""
    found = [
        (adapter.name.startswith(VIRTUAL_INTERFACES), IPv4Address(ip.ip))
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str)
    ]
    found.sort(key=lambda entry: (entry[0], entry[1].is_link_local))
    return [str(address) for _, address in found if not address.is_loopback]


def own_hosts() -> list[str]:
    """Every host name and address under which a browser reaches this machine itself."""
    name = socket.gethostname().lower()
    short_name = name.partition(".")[0]
    addresses = [
        ip.ip if isinstance(ip.ip, str) else f"[{ip.ip[0]}]"
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
    ]
    return sorted({"localhost", "127.0.0.1", name, short_name, f"{short_name}.local", *addresses})
