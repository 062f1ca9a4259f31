// Opens a review over the page, so that the next vault or round is never left behind for it.

import { openFrom } from "../js/dialogs.js";

const dialog = document.getElementById("review");
const place = dialog.querySelector("[data-review-place]");

/** @type {HTMLAnchorElement | null} */
let opener = null;

document.addEventListener("click", async (event) => {
  const link = event.target.closest("a[data-review]");
  if (!link) return;
  event.preventDefault();
  opener = link;
  place.textContent = dialog.dataset.sayWaiting;
  openFrom(dialog, link);
  const reply = await fetch(link.href, { headers: { "HX-Request": "true" } }).catch(() => null);
  const html = reply?.ok && (await reply.text().catch(() => null));
  if (opener !== link) return;
  if (html) place.innerHTML = html;
  else place.textContent = dialog.dataset.sayFailed;
});

dialog.addEventListener("close", () => place.replaceChildren());
