"""From a tap on a gem to its paint, on a phone six times slower than this machine."""

import tempfile
from statistics import median

from playwright.sync_api import sync_playwright

from tests.bench.figures import verdict
from tests.support.chromium import CHROMIUM, FLAGS, HOST_NAME
from tests.support.pages import GEMS, PHONE, await_pad, button, play
from tests.support.server import Server

FRAME_MS = 1000 / 60
# A task queued from a frame's callback runs once that frame has been painted.
WATCH = """() => {
    window.delays = [];
    addEventListener("click", () => {
        const began = performance.now();
        requestAnimationFrame(() => setTimeout(() => delays.push(performance.now() - began)));
    }, true);
}"""

with (
    tempfile.TemporaryDirectory() as folder,
    Server(folder, host_name=HOST_NAME) as site,
    sync_playwright() as playwright,
):
    page = playwright.chromium.launch(executable_path=CHROMIUM, args=FLAGS).new_page(**PHONE)
    page.goto(site.url)
    await_pad(page)
    for _ in range(6):
        play(page, (1, 1, 2, 2))
    page.context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": 6})
    page.evaluate(WATCH)
    for name in [*GEMS[:4], *["Undo"] * 4] * 8:
        button(page, name).tap()
        page.wait_for_timeout(300)
    delays = [ms for tap, ms in enumerate(page.evaluate("delays")) if tap % 8 < 4]

frames = median(delays) / FRAME_MS
print(f"Median {median(delays):.0f} ms, slowest {max(delays):.0f} ms")
print(f"In frames: {frames:.1f}", verdict(frames, 2))
