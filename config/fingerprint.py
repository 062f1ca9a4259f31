"""A short name for the present contents of the static files."""

import hashlib
from importlib.metadata import version
from pathlib import Path

APPS = ("accounts", "config", "rooms", "vault")


def static_fingerprint(root: Path) -> str:
    """Goes into STATIC_URL, so browsers cache files for good yet never run an old script.

    One prefix for all files, rather than a hash in each name, lets scripts import each other by
    relative path with no build step.
    """
    digest = hashlib.sha256(version("django-htmx").encode() + version("django").encode())
    for app in APPS:
        for path in sorted((root / app / "static").rglob("*.*")):
            digest.update(path.name.encode() + path.read_bytes())
    return digest.hexdigest()[:10]
