// A pad whose moves go over HTTP: solo, practice and puzzles. htmx posts the form (`_table.html`),
// and the reply is morphed in, so that a half-filled row and the focus stay as they are.

import { morph } from "../js/morph.js";
import "./pad.js";

document.addEventListener("htmx:configRequest", ({ detail }) => {
  const event = detail.triggeringEvent;
  if (event?.type !== "pad-send") return;
  detail.parameters.move = "guess";
  detail.parameters.gems = event.detail.gems.join("");
});

// A held Enter or a double click, meant for the last row, must not skip the vault's ending.
for (const name of ["keydown", "click"]) {
  document.addEventListener(name, (event) => {
    if ((event.repeat || event.detail > 1) && event.target.closest?.("[data-next]")) event.preventDefault();
  });
}

document.addEventListener("htmx:afterRequest", ({ detail: { elt: table, xhr } }) => {
  if (!table.matches("[data-table]")) return;
  // Someone signed in from another tab, which changed the form's token.
  if (xhr.status === 403) return location.reload();
  if (xhr.status === 200) morph(table, xhr.responseText);
  const problem = xhr.status === 200 ? table.dataset.problem : table.dataset.sayUnreachable;
  table.querySelector("vault-pad").release(problem);
});
