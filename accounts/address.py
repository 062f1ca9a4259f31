"""The address that boards show and sign-in cards print."""

from ipaddress import ip_address
from urllib.parse import urlsplit

import segno
from django.conf import settings
from django.http import HttpRequest
from django.utils.safestring import SafeString


def public_address(origin: str) -> str | None:
    """Where other devices reach the site that the teacher reached at `origin`.

    None when this machine is on no network.
    """
    if settings.SITE_URL:
        return settings.SITE_URL
    url = urlsplit(origin)
    if _is_shared_ip(url.hostname or ""):
        return origin
    # The machine's own name may be known to nobody else, so it is no better than localhost.
    if not settings.LAN_ADDRESSES:
        return None
    return f"{url.scheme}://{settings.LAN_ADDRESSES[0]}{f':{url.port}' if url.port else ''}"


def site_address(request: HttpRequest) -> str | None:
    return public_address(f"{request.scheme}://{request.get_host()}")


def is_bare_ip(site: str | None) -> bool:
    """Such an address may be another machine's next week."""
    return _is_shared_ip(urlsplit(site or "").hostname or "")


def qr_code(link: str) -> SafeString:
    code = segno.make_qr(link, error="m")
    return SafeString(code.svg_inline(omitsize=True, border=3, dark="#000", light="#fff"))


def _is_shared_ip(host: str) -> bool:
    try:
        address = ip_address(host)
    except ValueError:
        return False
    return not (address.is_loopback or address.is_unspecified)
