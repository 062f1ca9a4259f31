// Sends a form once, however it is clicked. A second post would replace the reply to the first,
// which may be the only sight of a new password.

const AGAIN_AFTER_MS = 15_000;

let sentAt = -Infinity;

// On the window, so that htmx and the room's scripts have already claimed their own forms.
addEventListener("submit", (event) => {
  if (event.defaultPrevented || event.target.method !== "post") return;
  if (performance.now() - sentAt < AGAIN_AFTER_MS) event.preventDefault();
  else sentAt = performance.now();
});

addEventListener("pageshow", () => (sentAt = -Infinity));
