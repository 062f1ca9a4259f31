// A dialog that belongs to a control on the page. A round that starts takes that control away,
// and the dialog goes with it, so that it never hides the start.

/** @type {Map<HTMLDialogElement, HTMLElement>} */
const openers = new Map();

/**
 * @param {HTMLDialogElement} dialog
 * @param {HTMLElement} opener
 */
export function openFrom(dialog, opener) {
  openers.set(dialog, opener);
  dialog.showModal();
}

function closeOrphans() {
  for (const [dialog, opener] of openers) if (dialog.open && !opener.offsetParent) dialog.close();
}

for (const name of ["morphed", "close"]) document.addEventListener(name, closeOrphans, true);
