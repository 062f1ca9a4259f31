// The road for networks that block WebSockets: posts up, long polls down. See `config/bridge/`.
//
// Both directions are numbered, so any request whose answer was lost is simply made again.

const BROKEN = 1006;
const TOO_MUCH = 4429;
const RETRY_WAITS_MS = [0, 200, 500];
// Well inside the server's limit on one request.
const MESSAGES_PER_POST = 20;
const HIDDEN_PAUSE_MS = 1_000;

export class PollingTransport {
  #url;
  #ears;
  #link = "";
  #isClosed = false;
  /** @type {string[]} */
  #outbox = [];
  #sent = 0;
  #heard = 0;
  #ending = new AbortController();
  /** Cuts short the present poll, or the pause after it. */
  #turn = new AbortController();

  /**
   * @param {string} path The socket's, such as "/ws/check/".
   * @param {import("./socket.js").Ears} ears
   */
  constructor(path, ears) {
    this.#url = new URL(path.replace("/ws/", "/poll/"), location.origin);
    this.#ears = ears;
    const { signal } = this.#ending;
    document.addEventListener("visibilitychange", () => this.#turn.abort(), { signal });
    this.#listen();
  }

  get isOpen() {
    return this.#link !== "" && !this.#isClosed;
  }

  /** @param {object} message */
  send(message) {
    // Messages of the same moment, such as a hello and a guess, share a post.
    if (this.#outbox.push(JSON.stringify(message)) === 1) queueMicrotask(() => this.#post());
  }

  close() {
    if (this.isOpen) navigator.sendBeacon(this.#url, JSON.stringify({ close: true }));
    this.#isClosed = true;
    this.#ending.abort();
    this.#turn.abort();
  }

  async #listen() {
    const opening = await this.#ask({}, this.#ending.signal);
    if (typeof opening?.link !== "string") return this.#end(BROKEN);
    this.#link = opening.link;
    this.#url.search = new URLSearchParams({ link: opening.link }).toString();
    if (!this.#isClosed) this.#ears.opened();
    while (!this.#isClosed) await this.#poll();
  }

  /** A browser has six connections to a host for all its tabs, so a hidden one keeps none waiting. */
  async #poll() {
    const { signal } = (this.#turn = new AbortController());
    const news = await this.#ask({ heard: this.#heard, wait: !document.hidden }, signal);
    if (signal.aborted) return;
    if (!Array.isArray(news?.messages)) return this.#end(BROKEN);
    this.#heard += news.messages.length;
    for (const message of news.messages) if (!this.#isClosed) this.#ears.heard(message);
    if (news.closed) this.#end(news.closed);
    else if (document.hidden) await pause(HIDDEN_PAUSE_MS, signal);
  }

  /** One at a time, which keeps them in order. */
  async #post() {
    while (this.#outbox.length && !this.#isClosed) {
      const messages = this.#outbox.slice(0, MESSAGES_PER_POST);
      if (!(await this.#ask({ sent: this.#sent, messages }, this.#ending.signal))) return this.#end(BROKEN);
      this.#sent += messages.length;
      this.#outbox.splice(0, messages.length);
    }
  }

  /**
   * @param {object} request
   * @param {AbortSignal} signal
   * @returns {Promise<any>} Null if there is no answer to be had.
   */
  async #ask(request, signal) {
    for (const wait of RETRY_WAITS_MS) {
      if (wait) await pause(wait, signal);
      try {
        const response = await fetch(this.#url, { method: "POST", body: JSON.stringify(request), signal });
        if (response.ok) return response.status === 204 ? {} : await response.json();
        if (response.status === 429) this.#end(TOO_MUCH);
        if (response.status < 500) break;
      } catch {
        if (signal.aborted) break;
      }
    }
    return null;
  }

  /** @param {number} code */
  #end(code) {
    if (this.#isClosed) return;
    this.close();
    this.#ears.closed(code);
  }
}

/**
 * @param {number} ms
 * @param {AbortSignal} signal
 */
function pause(ms, signal) {
  return new Promise((resolve) => {
    setTimeout(resolve, signal.aborted ? 0 : ms);
    signal.addEventListener("abort", resolve, { once: true });
  });
}
