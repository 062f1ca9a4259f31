// <vault-pad>: the one component for filling rows. The server draws it (`_pad.html`); this script
// owns the lit row, and raises "pad-send" with a full one. It holds no rule of the game.

import { play } from "../js/sound.js";
import { thisTab } from "../js/storage.js";
import { Draft } from "./draft.js";
import { keysAreOn, moveFor } from "./keys.js";

// For this long after sending, a second press is part of the first, and a wait needs no words.
const MOMENT_MS = 800;

class VaultPad extends HTMLElement {
  /** The vault and try that the draft belongs to. */
  #turn = "";
  /** @type {Draft} */
  #draft;
  #isSending = false;
  #sentAt = -Infinity;
  /** @type {Array<() => void>} Moves made while a row is on its way, for the next row. */
  #typedAhead = [];
  #sync = () => this.sync();
  #onKey = (event) => this.#key(event);

  constructor() {
    super();
    this.addEventListener("click", (event) => this.#click(event));
  }

  connectedCallback() {
    document.addEventListener("keydown", this.#onKey);
    document.addEventListener("morphed", this.#sync);
    queueMicrotask(this.#sync);
  }

  disconnectedCallback() {
    document.removeEventListener("keydown", this.#onKey);
    document.removeEventListener("morphed", this.#sync);
  }

  /** Catch up with what the server has drawn. */
  sync() {
    const { key, slots, lockedSlot, lockedGem } = this.dataset;
    const turn = `${key}/${this.dataset.try}`;
    const locked = lockedGem ? { slot: Number(lockedSlot), gem: Number(lockedGem) } : null;
    const isNewTurn = turn !== this.#turn;
    if (isNewTurn) {
      const isNextTry = this.#turn.startsWith(`${key}/`);
      const saved = thisTab.read(this.id);
      this.#turn = turn;
      this.#draft = Object.assign(new Draft(Number(slots), locked), saved?.turn === turn && saved.draft);
      this.#isSending = false;
      this.say("");
      for (const move of this.#typedAhead.splice(0)) if (isNextTry) move();
      if (isNextTry) this.#readLastRow();
    }
    const hasJustPeeked = locked && this.#draft.lockedSlot < 0;
    if (hasJustPeeked) this.#draft.lock(locked);
    this.querySelector("[data-keys]").checked = keysAreOn();
    this.#paint();
    if (hasJustPeeked) this.#speak(this.#slotInWords(locked.slot));
    if (isNewTurn) this.#scrollToLitRow();
  }

  /**
   * Add one played row, which is cheaper for the server than drawing the pad again.
   * @param {string} html
   * @param {string} triesLeft
   */
  addRow(html, triesLeft) {
    this.querySelector(".row--lit").insertAdjacentHTML("beforebegin", html);
    this.querySelector(".row--to-come")?.remove();
    this.querySelector("[data-tries-left]").textContent = triesLeft;
    this.dataset.try = String(Number(this.dataset.try) + 1);
    this.sync();
  }

  /**
   * The row that was sent did not count. It stays as it is, to be sent again.
   * @param {string} reason
   */
  release(reason) {
    this.#isSending = false;
    this.#typedAhead = [];
    this.#paint();
    this.say(reason);
  }

  /** @param {string} text */
  say(text) {
    const message = this.querySelector(".pad__message");
    if (message.textContent !== text) message.textContent = text;
  }

  get #isInPlay() {
    const dialog = document.querySelector("dialog[open]");
    const isShown = this.offsetParent && getComputedStyle(this).visibility === "visible";
    return isShown && !("over" in this.dataset) && (!dialog || dialog.contains(this));
  }

  /** @param {MouseEvent} event */
  #click(event) {
    const data = event.target.closest("button")?.dataset;
    if (!data || "over" in this.dataset) return;
    if (data.place) this.#place(Number(data.place));
    else if (data.slot) this.#change(() => this.#tapSlot(Number(data.slot)));
    else if (data.copy) this.#change(() => this.#draft.copy([...data.copy].map(Number)));
    else if ("undo" in data) this.#change(() => this.#draft.undo());
    else if ("send" in data) this.#send();
  }

  /** @param {number} slot */
  #tapSlot(slot) {
    const needsSecondTap = this.dataset.look === "pips" && this.#draft.selected !== slot;
    if (slot === this.#draft.lockedSlot) this.say(this.dataset.sayLocked);
    else if (needsSecondTap) this.#draft.select(slot);
    else this.#draft.empty(slot);
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const move = moveFor(event);
    if (!move || !this.#isInPlay || move > Number(this.dataset.colours)) return;
    event.preventDefault();
    if (move === "undo") this.#change(() => this.#draft.undo());
    else if (move === "left" || move === "right") this.#arrow(move === "left" ? -1 : 1);
    else if (event.repeat) return;
    else if (move === "send") this.#send();
    else if (move === "peek") this.querySelector("[data-peek]")?.click();
    else this.#place(move);
  }

  /** @param {number} gem */
  #place(gem) {
    play("gem", gem);
    this.#change(() => this.#draft.place(gem));
  }

  /** @param {1 | -1} step */
  #arrow(step) {
    this.#change(() => this.#draft.move(step));
    if (document.activeElement.matches(".slot:focus-visible")) {
      this.querySelectorAll(".slot")[this.#draft.selected].focus();
    }
  }

  /** @param {() => void} move */
  #change(move) {
    if (this.#isSending) {
      this.#typedAhead.push(move);
      if (!this.#hasJustSent) this.say(this.dataset.saySending);
      return;
    }
    const draft = this.#draft;
    const before = [...draft.gems];
    const wasSelected = draft.selected;
    move();
    this.say("");
    this.#showDraft();
    afterPaint(() => {
      this.#scrollToLitRow();
      this.#nameSlots();
    });
    const changed = [...before.keys()].filter((slot) => draft.gems[slot] !== before[slot]);
    if (changed.length) this.#speak(changed.map((slot) => this.#slotInWords(slot)).join(". "));
    else if (draft.selected !== wasSelected) this.#speak(this.#slotInWords(draft.selected));
  }

  get #hasJustSent() {
    return performance.now() - this.#sentAt < MOMENT_MS;
  }

  #send() {
    if (this.#isSending) return;
    if (!this.#draft.isFull) {
      if (this.#draft.order.length || !this.#hasJustSent) this.say(this.dataset.sayPartRow);
      return;
    }
    this.#isSending = true;
    this.#sentAt = performance.now();
    this.say("");
    this.#paint();
    const detail = { gems: [...this.#draft.gems], number: Number(this.dataset.try) };
    this.dispatchEvent(new CustomEvent("pad-send", { bubbles: true, detail }));
  }

  #paint() {
    const played = String(Number(this.dataset.try) - 1);
    this.toggleAttribute("data-sending", this.#isSending);
    if (this.style.getPropertyValue("--played") !== played) this.style.setProperty("--played", played);
    this.#showDraft();
    this.#nameSlots();
  }

  #showDraft() {
    const draft = this.#draft;
    this.querySelectorAll(".slot").forEach((slot, index) => {
      const gem = draft.gems[index];
      write(slot, "aria-current", String(index === draft.selected));
      write(slot, "aria-disabled", String(index === draft.lockedSlot));
      if (gem) write(slot.firstElementChild, "data-gem", String(gem));
      else slot.firstElementChild.removeAttribute("data-gem");
    });
    thisTab.write(this.id, { turn: this.#turn, draft });
    afterPaint(() => this.#dropNewGems());
  }

  #nameSlots() {
    this.querySelectorAll(".slot").forEach((slot, index) => write(slot, "aria-label", this.#slotInWords(index)));
  }

  /** A gem is first painted above its slot, and falls from there. */
  #dropNewGems() {
    for (const gem of this.querySelectorAll(".slot .gem")) gem.classList.toggle("is-dropped", "gem" in gem.dataset);
  }

  #scrollToLitRow() {
    const rows = this.querySelector(".rows");
    const lit = this.querySelector(".row--lit");
    const hidden = lit ? lit.getBoundingClientRect().bottom + 2 - rows.getBoundingClientRect().bottom : 0;
    if (hidden > 0) rows.scrollTop += hidden;
  }

  /** @param {number} slot */
  #slotInWords(slot) {
    const name = this.querySelector(`[data-place="${this.#draft.gems[slot]}"]`)?.getAttribute("aria-label");
    return this.dataset.saySlot.replace("{number}", slot + 1).replace("{gem}", name ?? this.dataset.sayEmpty);
  }

  /** @param {string} words For screen readers alone. */
  #speak(words) {
    afterPaint(() => (this.querySelector("[data-voice]").textContent = words));
  }

  #readLastRow() {
    const row = [...this.querySelectorAll("[data-exact]")].pop();
    if (!row) return;
    const clue = [...row.querySelectorAll("[aria-label]")].map((part) => part.getAttribute("aria-label")).join(". ");
    this.#speak(this.dataset.sayClue.replace("{number}", this.dataset.try - 1).replace("{clue}", clue));
    if (!("over" in this.dataset)) play("clue", Number(row.dataset.exact), Number(row.dataset.misplaced));
  }
}

/**
 * For what would otherwise hold up the picture on a slow device.
 * @param {() => void} work
 */
function afterPaint(work) {
  requestAnimationFrame(() => setTimeout(work));
}

/**
 * Writes only what differs, since each write makes a slow device work out the styles again.
 * @param {Element} element
 * @param {string} name
 * @param {string} value
 */
function write(element, name, value) {
  if (element.getAttribute(name) !== value) element.setAttribute(name, value);
}

customElements.define("vault-pad", VaultPad);
