"""What the start page costs a slow school line."""

import re
from urllib.parse import urljoin

import httpx

from tests.support.server import Server

LINKS = re.compile(r'(?:href|src)="(/static/[^"]+)"|^import (?:.* from )?"(.+)";', re.MULTILINE)


def test_the_start_pages_first_load_is_under_150_kb_and_then_cached(tmp_path):
    with Server(tmp_path) as server, httpx.Client(trust_env=False) as browser:
        waiting, sizes = [server.url + "/"], {}
        while waiting:
            if (url := waiting.pop()) not in sizes:
                reply = browser.get(url).raise_for_status()
                sizes[url] = reply.num_bytes_downloaded + len(str(reply.headers.raw))
                assert "/static/" not in url or "max-age=31536000" in reply.headers["Cache-Control"]
                waiting += [urljoin(url, "".join(link)) for link in LINKS.findall(reply.text)]

    assert {"draft.js", "lexend-latin.woff2"} < {url.split("/")[-1] for url in sizes}
    assert sum(sizes.values()) < 150_000
