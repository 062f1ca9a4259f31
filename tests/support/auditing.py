"""axe-core, on whatever a page shows now, in both themes."""

from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

from django.urls import Resolver404, resolve

AXE = (Path(__file__).parent / "axe/axe.min.js").read_text()
RULES = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"]
AUDIT = """async rules => {
    const page = document.documentElement, theme = page.dataset.theme, found = [];
    const options = {resultTypes: ["violations"], preload: false};
    // axe judges no contrast over a gradient, so this gives it the glow's strongest colour, flat.
    document.body.style.background = "var(--glow)";
    for (const [name, runOnly] of [["dark", rules], ["light", ["color-contrast"]]]) {
        page.dataset.theme = name;
        await Promise.allSettled(document.getAnimations().map(each => each.finish()));
        for (const {id, nodes} of (await axe.run({...options, runOnly})).violations)
            found.push(`${name} ${id}: ${nodes.slice(0, 3).map(node => node.target).join("; ")}`);
    }
    page.dataset.theme = theme ?? "dark";
    if (page.scrollWidth > page.clientWidth) found.push("the page scrolls sideways");
    return found;
}"""


class Auditor:
    """Gathers violations, so that one run reports them all."""

    def __init__(self):
        self.violations, self.routes = [], set()

    def __call__(self, page, state=""):
        if page.evaluate("!window.axe"):
            page.evaluate(AXE)
        with suppress(Resolver404):
            self.routes.add(resolve(urlsplit(page.url).path).route)
        for violation in page.evaluate(AUDIT, RULES):
            self.violations.append(f"{urlsplit(page.url).path} {state}: {violation}")
