"""Which addresses a request may go to."""

import socket
from collections.abc import Callable, Iterable
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network

from unshelve_core.errors import FetchFailed, RefusedAddress

Address = IPv4Address | IPv6Address
Resolver = Callable[[str], list[str]]
_TRANSLATED = IPv6Network("64:ff9b::/96")
_UNICAST = IPv6Network("2000::/3")
_NOT_PUBLIC_AFTER_ALL = (
    IPv4Network("192.0.0.0/24"),  # Older Pythons take most of it for global.
    IPv4Network("168.63.129.16/32"),  # Azure's platform endpoint, which every machine there can reach.
    IPv6Network("2002::/16"),  # 6to4, which can carry any IPv4 address.
)


def is_public(address: Address) -> bool:
    if isinstance(address, IPv6Address):
        if address.ipv4_mapped or address in _TRANSLATED:
            return is_public(IPv4Address(address.packed[-4:]))
        if address not in _UNICAST:
            return False
    return address.is_global and not address.is_multicast and all(address not in n for n in _NOT_PUBLIC_AFTER_ALL)


def look_up(host: str) -> list[str]:
    return list(dict.fromkeys(str(found[4][0]) for found in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)))


class Policy:
    """Public addresses, and whatever names, addresses and networks the operator lists."""

    def __init__(self, listed: Iterable[str], *, public: bool = True, resolver: Resolver = look_up) -> None:
        entries = {entry.strip().lower().rstrip(".") for entry in listed} - {""}
        self._networks = [ip_network(entry, strict=False) for entry in entries if _literal(entry.partition("/")[0])]
        self._names, self._public, self._resolver = entries, public, resolver

    def addresses(self, host: str) -> list[str]:
        """Where to connect. A host is refused if any one of its addresses is."""
        named, literal = host.lower().rstrip(".") in self._names, _literal(host)
        if not (named or literal or self._public):
            raise _refusal(host, "is not listed")
        addresses = [literal] if literal else self._resolve(host)
        if not (named or all(map(self._admits, addresses))):
            raise _refusal(host, "is not a public address" if self._public else "is not listed")
        return [str(address) for address in addresses]

    def _resolve(self, host: str) -> list[Address]:
        try:
            return [ip_address(address) for address in self._resolver(host)]
        except (OSError, UnicodeError) as error:
            raise FetchFailed(f"The host {host} was not found.") from error

    def _admits(self, address: Address) -> bool:
        return (self._public and is_public(address)) or any(address in network for network in self._networks)


def _literal(host: str) -> Address | None:
    try:
        return ip_address(host)
    except ValueError:
        return None


def _refusal(host: str, reason: str) -> RefusedAddress:
    return RefusedAddress(f"{host} {reason}. The server's operator can list it in UNSHELVE_OUTGOING_HOSTS.")
