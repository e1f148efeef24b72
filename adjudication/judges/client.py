"""The one client for outgoing HTTP. It owns timeouts, limits and the address policy."""

import socket
from ipaddress import IPv4Address, IPv6Address, IPv6Network, ip_address
from typing import Any, Self

import aiohttp
from msgspec import Struct

from adjudication.judges.exchange import (
    CACHE_KEY_HEADER,
    CACHE_STATUS_HEADERS,
    NOT_SENT,
    Endpoint,
    Response,
)
from adjudication.judges.redaction import Redactor

MAX_REPLY_BYTES = 4 * 1024 * 1024
KEPT_HEADERS = frozenset(
    (
        *CACHE_STATUS_HEADERS,
        CACHE_KEY_HEADER,
        *("retry-after", "retry-after-ms", "x-should-retry", "date", "location"),
        *("x-request-id", "request-id", "apim-request-id"),
    )
)
NAT64 = IPv6Network("64:ff9b::/96")
# Azure's platform services have a public-looking address that only its own machines reach.
AZURE_PLATFORM = IPv4Address("168.63.129.16")


class AddressPolicy(Struct, frozen=True):
    """Public addresses are always allowed. `allow_private` covers link-local ones too."""

    allow_loopback: bool = False
    allow_private: bool = False

    def permits(self, ip: str | IPv4Address | IPv6Address) -> bool:
        address = _unwrapped(ip_address(ip))
        # A connection to the unspecified address reaches this machine.
        if address.is_loopback or address.is_unspecified:
            return self.allow_loopback
        if address.is_multicast or address.is_reserved:
            return False
        site_local = isinstance(address, IPv6Address) and address.is_site_local
        is_public = address.is_global and not site_local and address != AZURE_PLATFORM
        return is_public or self.allow_private


class BlockedAddressError(OSError):
    pass


class JudgeClient:
    """Sends each request once, with no cookie, proxy or redirect. Faults are returned."""

    def __init__(
        self,
        endpoint: Endpoint,
        *,
        policy: AddressPolicy,
        concurrency: int,
        timeout: float,
        secret: str = "",
    ) -> None:
        self._endpoint = endpoint
        self._policy = policy
        self._concurrency = concurrency
        self._timeout = timeout
        self._redactor = Redactor(secret)

    async def __aenter__(self) -> Self:
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=self._concurrency, socket_factory=self._socket),
            headers=self._endpoint.headers,
            cookie_jar=aiohttp.DummyCookieJar(),
            timeout=aiohttp.ClientTimeout(total=self._timeout),
        )
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self._session.close()

    async def send(self, body: bytes) -> Response:
        url = self._endpoint.url
        try:
            async with self._session.post(url, data=body, allow_redirects=False) as response:
                return await self._received(response)
        except (
            aiohttp.ClientError,
            aiohttp.http.HttpProcessingError,
            OSError,
            ValueError,
        ) as error:
            return Response(0, error=self._redactor.text(self._cause(error)))

    def _socket(self, candidate: tuple[Any, ...]) -> socket.socket:
        """Sees the very address that is connected to, so no DNS answer can change after a check."""
        family, kind, protocol, _, address = candidate
        if not self._policy.permits(address[0]):
            raise BlockedAddressError("blocked address")
        return socket.socket(family, kind, protocol)

    async def _received(self, response: aiohttp.ClientResponse) -> Response:
        is_answer = response.status == 200
        headers = {
            name.lower(): self._redactor.text(value, is_answer=is_answer)
            for name, value in response.headers.items()
            if name.lower() in KEPT_HEADERS
        }
        body = bytearray()
        while chunk := await response.content.readany():
            body += chunk
            if len(body) > MAX_REPLY_BYTES:
                cause = f"The reply is larger than {MAX_REPLY_BYTES // 2**20} MiB."
                return Response(response.status, headers, error=cause)
        return Response(
            response.status, headers, self._redactor.body(bytes(body), is_answer=is_answer)
        )

    def _cause(self, error: Exception) -> str:
        if isinstance(error, TimeoutError):
            return f"No reply came within {self._timeout:g} seconds."
        if isinstance(error.__cause__, BlockedAddressError):
            return (
                f"{NOT_SENT} The judge has a local or private address, which is not allowed here."
            )
        if isinstance(error, aiohttp.ClientSSLError):
            return f"{NOT_SENT} No secure connection could be made: {error}"
        if isinstance(error, ValueError):
            return f"{NOT_SENT} The judge's address or key is not valid: {error}"
        if isinstance(error, aiohttp.ClientResponseError):
            # Its text quotes a fragment of the reply, which could hold a part of the key.
            return "The connection failed: the reply is not valid HTTP."
        return f"The connection failed: {str(error) or type(error).__name__}"


def _unwrapped(address: IPv4Address | IPv6Address) -> IPv4Address | IPv6Address:
    """The IPv4 address that an IPv6 one stands for, if any."""
    if isinstance(address, IPv4Address):
        return address
    if address in NAT64:
        return IPv4Address(address.packed[-4:])
    return address.ipv4_mapped or address.sixtofour or address
