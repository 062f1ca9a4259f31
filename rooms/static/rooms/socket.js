// The usual road to the server: one WebSocket. `polling.js` has the same shape.

/**
 * @typedef {object} Ears Never called once `close` has been.
 * @property {() => void} opened
 * @property {(message: any) => void} heard
 * @property {(code: number) => void} closed With a WebSocket close code.
 */

export class SocketTransport {
  #socket;

  /**
   * @param {string} path Such as "/ws/check/".
   * @param {Ears} ears
   */
  constructor(path, ears) {
    this.#socket = new WebSocket(location.origin.replace("http", "ws") + path);
    this.#socket.onopen = () => ears.opened();
    this.#socket.onmessage = (event) => ears.heard(JSON.parse(event.data));
    this.#socket.onclose = (event) => ears.closed(event.code);
  }

  get isOpen() {
    return this.#socket.readyState === WebSocket.OPEN;
  }

  /** @param {object} message */
  send(message) {
    this.#socket.send(JSON.stringify(message));
  }

  close() {
    this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
  }
}
