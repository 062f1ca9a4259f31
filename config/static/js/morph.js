// Brings part of the page into line with new HTML, and leaves alone what the reader is doing:
// focus, an open dialog, a half-typed name, a half-filled row.

/* global Idiomorph, which `base.html` loads */

import { play } from "./sound.js";

/**
 * Scripts own the inside of a `data-keep` element, for as long as the attribute's value stands.
 * A `data-focus` element takes the focus when it appears, and a `data-tune` element plays.
 * @param {Element} target
 * @param {string} html
 */
export function morph(target, html) {
  const { parentElement } = target;
  const focused = document.activeElement;
  const hadFocus = target.contains(focused);
  const known = new Set(parentElement.querySelectorAll("[data-focus], [data-tune]"));
  const arrival = (selector) => [...parentElement.querySelectorAll(selector)].find((each) => !known.has(each));

  Idiomorph.morph(target, html.trim(), {
    callbacks: {
      beforeNodeMorphed: (old, fresh) =>
        !(old.id && old.dataset?.keep !== undefined && old.dataset.keep === fresh.dataset?.keep),
      beforeAttributeUpdated: (name, node) =>
        !(name === "open" || (name === "value" && node === document.activeElement)),
    },
  });

  const news = arrival("[data-focus]");
  if (news && (hadFocus || focused === document.body)) news.focus({ preventScroll: true });
  const isLost = document.activeElement === document.body || document.activeElement.disabled;
  if (hadFocus && isLost) nearestLanding(parentElement)?.focus({ preventScroll: true });
  const tune = arrival("[data-tune]")?.dataset.tune;
  if (tune) play(tune);
  document.dispatchEvent(new Event("morphed"));
}

/**
 * Where focus goes when its control is taken away.
 * @param {Element | null} around
 * @returns {HTMLElement | null}
 */
function nearestLanding(around) {
  return around && (around.querySelector("[data-focus], [data-landing], dialog[open] [autofocus]") ?? nearestLanding(around.parentElement));
}
