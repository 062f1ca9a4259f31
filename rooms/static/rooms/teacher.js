// The board and the control page. A control names its command in `data-command`.

import { Link } from "./link.js";

const WAIT_MS = 2_000;
// Start, End round and Next round take each other's place, so a late click would hit the wrong one.
const SETTLE_MS = 1_200;

const root = document.querySelector("[data-teacher-socket]");
const stage = () => root.querySelector("[data-stage]").dataset.stage;

/** Presses made while the socket was opening. */
const waiting = [];
let unanswered = 0;
let lastStage = stage();
let settledAt = 0;

const link = new Link(root, root.dataset.teacherSocket, {
  opened: () => waiting.splice(0).forEach(send),
  lost() {
    if (unanswered) sayNotDone();
    unanswered = 0;
  },
  heard(message) {
    if (message.type === "show") settle();
    if (message.type === "done" || message.type === "refused") unanswered = Math.max(0, unanswered - 1);
    if (message.type === "refused") {
      link.toast(message.text);
      resetChoices();
    }
  },
});

function settle() {
  if (stage() !== lastStage) {
    settledAt = performance.now() + SETTLE_MS;
    setTimeout(settle, SETTLE_MS + 10);
  }
  lastStage = stage();
  for (const button of root.querySelectorAll("[data-settles]")) button.disabled = performance.now() < settledAt;
}

function sayNotDone() {
  link.toast(root.querySelector("[data-toast]").dataset.sayNotDone);
  resetChoices();
}

/** Put menus and boxes back to what the server last drew. */
function resetChoices() {
  for (const option of root.querySelectorAll("option")) option.selected = option.defaultSelected;
  for (const box of root.querySelectorAll("input[data-command]")) box.checked = box.defaultChecked;
}

/** A press waits for a socket that is just opening. Any later, it would only surprise the class. */
function send(message) {
  if (link.send(message)) {
    unanswered += 1;
    return link.expectReply();
  }
  waiting.push(message);
  setTimeout(() => {
    if (waiting[0] === message && waiting.shift()) sayNotDone();
  }, WAIT_MS);
}

/**
 * @param {HTMLElement} control
 * @param {Iterable<HTMLInputElement>} inputs
 */
function sendCommand(control, inputs = []) {
  const { command, seatId, claimId } = control.dataset;
  const message = { type: command };
  if (seatId) message.seat_id = Number(seatId);
  if (claimId) message.claim_id = Number(claimId);
  for (const input of inputs) message[input.name] = input.type === "checkbox" ? input.checked : input.value;
  send(message);
}

/** @param {HTMLButtonElement} button */
function copyLink(button) {
  button.parentElement.querySelector("input").select();
  // The clipboard API is missing on plain http.
  if (document.execCommand("copy")) link.toast(button.dataset.done);
}

root.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  if (!button) return;
  const data = button.dataset;
  // The second half of a double click would land on whichever button took this one's place.
  if (data.command && (event.detail < 2 || "repeats" in data)) sendCommand(button);
  else if (data.open) document.getElementById(data.open).showModal();
  else if ("close" in data) button.closest("dialog").close();
  else if ("copyLink" in data) copyLink(button);
});

root.addEventListener("submit", (event) => {
  event.preventDefault();
  sendCommand(event.target, event.target.querySelectorAll("input"));
});

root.addEventListener("change", ({ target }) => {
  if (target.dataset.command) sendCommand(target, [target]);
  else if (target.closest("[data-settings]")) send({ type: "setting", name: target.name, value: target.value });
});
