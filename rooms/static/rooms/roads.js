// Chooses between the two transports, by trying each on a route that only answers a ping.

import { thisTab } from "../js/storage.js";
import { PollingTransport } from "./polling.js";
import { SocketTransport } from "./socket.js";

const CHECK_PATH = "/ws/check/";
const CHECK_MS = 2_000;
const FIRST_RETURN_MS = 3_000;
const LONGEST_RETURN_MS = 60_000;
const MEMORY = "sockets-are-blocked";

/**
 * Whether a message gets to the server and back by this transport.
 * @param {typeof SocketTransport | typeof PollingTransport} Transport
 * @param {number} withinMs
 * @returns {Promise<boolean>}
 */
export function works(Transport, withinMs = CHECK_MS) {
  return new Promise((resolve) => {
    const transport = new Transport(CHECK_PATH, {
      opened: () => transport.send({ type: "ping" }),
      heard: () => finish(true),
      closed: () => finish(false),
    });
    const timer = setTimeout(() => finish(false), withinMs);
    function finish(verdict) {
      clearTimeout(timer);
      transport.close();
      resolve(verdict);
    }
  });
}

export class Roads {
  // Remembered, so that a reload does not sit out a hanging handshake again.
  #isPolling = thisTab.read(MEMORY) === true;
  #isDoubting = false;

  /** @param {() => void} changed */
  constructor(changed) {
    this.changed = changed;
    if (this.#isPolling) this.#returnAfter(FIRST_RETURN_MS);
  }

  get Transport() {
    return this.#isPolling ? PollingTransport : SocketTransport;
  }

  /** A socket has failed or is slow. That alone may only mean that the server is down or busy. */
  async doubt() {
    if (this.#isPolling || this.#isDoubting) return;
    this.#isDoubting = true;
    // In this order, a server that comes back between the two is not taken for a proxy.
    const isBlocked = (await works(PollingTransport, 2 * CHECK_MS)) && !(await works(SocketTransport));
    if (isBlocked && this.#isDoubting) {
      this.#choose(true);
      this.#returnAfter(FIRST_RETURN_MS);
    }
    this.#isDoubting = false;
  }

  /** The server has been heard. */
  trust() {
    this.#isDoubting = false;
  }

  /** @param {number} ms */
  #returnAfter(ms) {
    setTimeout(async () => {
      if (await works(SocketTransport)) this.#choose(false);
      else this.#returnAfter(Math.min(LONGEST_RETURN_MS, 2 * ms));
    }, ms);
  }

  /** @param {boolean} isPolling */
  #choose(isPolling) {
    this.#isPolling = isPolling;
    thisTab.write(MEMORY, isPolling || null);
    this.changed();
  }
}
