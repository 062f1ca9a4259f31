// A page's connection to its room. It draws what the server shows, and comes back by itself.
//
// htmx's socket extension does not fit: it gives up after most close codes, waits up to a minute
// between tries, and replays old sends in an order that we could not choose.

import { morph } from "../js/morph.js";
import { setServerTime } from "./clock.js";
import { Roads } from "./roads.js";

// The server beats at least every ten seconds. See `heartbeats.py`.
const SILENCE_MS = 24_000;
const REPLY_MS = 5_000;
const HANDSHAKE_MS = 1_500;
const LONGEST_WAIT_MS = 2_000;
const COOL_OFF_MS = 4_000;
const PULSE_MS = 1_000;
const SAY_OFFLINE_AFTER_MS = 700;
const TOAST_MS = 5_000;
// See `consumers/base.py`.
const NOT_ALLOWED = 4403;
const FINISHED = 4410;
const TOO_MUCH = 4429;

export class Link {
  /** @type {import("./socket.js").SocketTransport | import("./polling.js").PollingTransport | null} */
  #transport = null;
  #roads = new Roads(() => this.#changeRoad());
  #doubtTimer = 0;
  #failures = 0;
  #timer = 0;
  #offlineTimer = 0;
  #toast;
  #toastTimer = 0;
  #isFinished = false;

  /**
   * @param {HTMLElement} root Holds `_link_status.html`.
   * @param {string} path
   * @param {{opened?: () => void, lost?: () => void, heard: (message: any) => void}} listener
   */
  constructor(root, path, listener) {
    this.root = root;
    this.#toast = root.querySelector("[data-toast]");
    this.listener = listener;
    this.path = `${path}?lang=${document.documentElement.lang}`;
    addEventListener("online", () => this.isOpen || this.reconnect());
    addEventListener("offline", () => this.#lost());
    // The server cannot see a page leave between two polls. This waits for the page's own last words.
    queueMicrotask(() => addEventListener("pagehide", () => this.#drop()));
    addEventListener("pageshow", (event) => event.persisted && this.reconnect());
    document.addEventListener("visibilitychange", () => this.#wake());
    // Closing a lid does not always hide the page. Only the time of day is sure to run on in sleep.
    let pulsedAt = Date.now();
    setInterval(() => {
      if (Date.now() - pulsedAt > REPLY_MS) this.#wake();
      pulsedAt = Date.now();
    }, PULSE_MS);
    this.reconnect();
  }

  get isOpen() {
    return this.#transport?.isOpen ?? false;
  }

  /** @returns {boolean} Whether there was a connection to send it on. */
  send(message) {
    if (this.isOpen) this.#transport.send(message);
    return this.isOpen;
  }

  /** Someone is waiting, so do not sit out a whole silence on a connection that has died. */
  expectReply() {
    if (this.isOpen) this.#giveUpAfter(REPLY_MS);
  }

  /** @param {string} text */
  toast(text) {
    const toast = this.#toast;
    // An open dialog is above everything else on the page.
    (this.root.querySelector("dialog[open]") ?? this.root).append(toast);
    toast.textContent = text;
    toast.hidden = false;
    clearTimeout(this.#toastTimer);
    this.#toastTimer = setTimeout(() => this.#hideToast(), TOAST_MS);
  }

  reconnect() {
    if (this.#isFinished) return;
    this.#drop();
    this.#transport = new this.#roads.Transport(this.path, {
      opened: () => {
        // A busy server is slow to draw, and a whole school's checks would only make it busier.
        this.#doubtAfter(REPLY_MS);
        this.listener.opened?.();
      },
      heard: (message) => this.#hear(message),
      closed: (code) => this.#closed(code),
    });
    this.#giveUpAfter(2 * REPLY_MS);
    this.#doubtAfter(HANDSHAKE_MS);
  }

  /** @param {number} ms */
  #doubtAfter(ms) {
    clearTimeout(this.#doubtTimer);
    this.#doubtTimer = setTimeout(() => this.#roads.doubt(), ms);
  }

  #changeRoad() {
    this.listener.lost?.();
    this.reconnect();
  }

  /** A device that wakes may hold a connection that died while it slept. */
  #wake() {
    if (document.hidden) return;
    if (this.send({ type: "ping" })) this.expectReply();
    else if (!this.#transport) this.reconnect();
  }

  /** @param {number} ms */
  #giveUpAfter(ms) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#lost(), ms);
  }

  #hideToast() {
    this.#toast.hidden = true;
    this.root.append(this.#toast);
  }

  #hear(message) {
    this.#giveUpAfter(SILENCE_MS);
    clearTimeout(this.#doubtTimer);
    this.#roads.trust();
    this.#failures = 0;
    this.#showOffline(false);
    if (message.now) setServerTime(message.now);
    if (message.type === "beat") this.send({ type: "beat" });
    if (message.type === "show") {
      for (const [id, html] of Object.entries(message.parts)) {
        const part = document.getElementById(id);
        if (part?.contains(this.#toast)) this.#hideToast();
        if (part) morph(part, html);
      }
    }
    this.listener.heard(message);
  }

  /** @param {number} code */
  #closed(code) {
    if (code === TOO_MUCH) return this.#coolOff();
    if (code !== NOT_ALLOWED && code !== FINISHED) return this.#lost();
    this.#isFinished = true;
    this.#drop();
    // The page's own address knows where to send someone who may no longer be here.
    if (code === NOT_ALLOWED) location.reload();
  }

  #lost() {
    if (this.#isFinished) return;
    this.#drop();
    this.#showOffline(true);
    this.listener.lost?.();
    if (this.#failures) this.#roads.doubt();
    // Spread out, so that a whole school does not knock at the same instant.
    const wait = Math.min(LONGEST_WAIT_MS, 250 * 2 ** this.#failures++) * (0.5 + Math.random() / 2);
    this.#timer = setTimeout(() => this.reconnect(), wait);
  }

  /** A hidden page stays away until it is seen, or spare tabs would crowd each other out for ever. */
  #coolOff() {
    this.#lost();
    clearTimeout(this.#timer);
    if (!document.hidden) this.#timer = setTimeout(() => this.reconnect(), COOL_OFF_MS);
  }

  #drop() {
    clearTimeout(this.#timer);
    clearTimeout(this.#doubtTimer);
    this.#transport?.close();
    this.#transport = null;
  }

  /** @param {boolean} isOffline */
  #showOffline(isOffline) {
    this.root.toggleAttribute("data-connected", !isOffline);
    const notice = this.root.querySelector("[data-offline]");
    if (isOffline) {
      this.#offlineTimer ||= setTimeout(() => (notice.hidden = false), SAY_OFFLINE_AFTER_MS);
    } else {
      clearTimeout(this.#offlineTimer);
      this.#offlineTimer = 0;
      notice.hidden = true;
    }
  }
}
