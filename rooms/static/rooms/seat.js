// A student's page: joins the pad, the tab rule and the socket together.

import { thisTab } from "../js/storage.js";
import "../vault/pad.js";
import { serverTime, showCountdown } from "./clock.js";
import { Link } from "./link.js";
import { Watch, newId } from "./watch.js";

const NEWS_MS = 4_000;

const root = document.querySelector("[data-seat-socket]");
const path = root.dataset.seatSocket;
const seat = () => document.getElementById("seat");
const practice = document.getElementById("practising");
const pad = () => document.getElementById("seat-pad");

let page = newId();
/** Until the server has seated this load of the page. Only a fresh page may take the seat. */
let isFresh = true;
let isSamePage = false;
let waitsToBeSeen = false;
let reloadMs = null;
/** The guess that has no answer yet. Its round and number make it safe to send again. */
let pending = null;
let newsTimer = 0;
let lastScene = "";

const link = new Link(root, path, { opened: sayHello, heard });
const watch = new Watch((report) => link.send(report));

function sayHello() {
  // A copy opened in the background must not take the seat: it would never arm the tab rule.
  waitsToBeSeen = isFresh && !isSamePage && document.hidden;
  if (waitsToBeSeen) return;
  link.send({ type: "hello", page, fresh: isFresh, reload_ms: reloadMs });
  sendPending();
}

function sendPending() {
  watch.flush();
  if (pending && link.send(pending)) link.expectReply();
}

function heard(message) {
  if (message.type === "show") {
    isFresh = false;
    const { round } = seat().dataset;
    if (pending?.round !== Number(round) || pending.number !== Number(pad()?.dataset.try)) pending = null;
    update();
    leavePracticeOnNews();
  } else if (message.type === "clue") {
    pending = null;
    const isThisTry = seat().dataset.round === String(message.round) && pad()?.dataset.try === String(message.number);
    if (isThisTry && message.html) pad().addRow(message.html, message.left);
  } else if (message.type === "noted") {
    watch.acknowledge(message);
  } else if (message.type === "win") {
    showNews(message.html);
  } else if (message.type === "refused" && message.reason !== "already_counted") {
    if (pending && pad()) pad().release(message.text);
    else link.toast(message.text);
    pending = null;
  }
}

/** Practice makes way when a round starts or ends. */
function leavePracticeOnNews() {
  const scene = `${seat().dataset.scene} ${seat().dataset.round}`;
  if (scene !== lastScene) practice.close();
  lastScene = scene;
}

/** @param {string} html */
function showNews(html) {
  const news = document.getElementById("seat-news");
  if (!news) return;
  news.innerHTML = html;
  clearTimeout(newsTimer);
  newsTimer = setTimeout(() => news.replaceChildren(), NEWS_MS);
}

/** Follow the round: count down, arm the tab rule, and cover the rows when they must not show. */
function update() {
  if (waitsToBeSeen && link.isOpen) sayHello();
  watch.look();
  const { scene, round, arming, runsFrom, watched } = seat().dataset;
  if (!scene) return;
  const startsAt = scene === "removed" ? 0 : Number(runsFrom ?? 0);
  const isCounting = serverTime() < startsAt;
  const applies = watched !== undefined && !isCounting;
  // A late beat can set our clock back a little. That must not disarm the rule.
  if (!(isCounting && watch.isArmed)) watch.follow(applies ? { round: Number(round), arming: Number(arming) } : null);

  const cover = isCounting ? "countdown" : !applies ? "" : !watch.isArmed ? "unarmed" : watch.isAway ? "away" : "";
  for (const element of root.querySelectorAll("[data-cover]")) element.hidden = element.dataset.cover !== cover;
  if (isCounting) showCountdown(root.querySelector('[data-cover="countdown"]'), startsAt);
  root.toggleAttribute("data-covered", cover !== "");
}

root.addEventListener("pad-send", (event) => {
  if (event.target !== pad()) return;
  pending = { type: "guess", round: Number(seat().dataset.round), ...event.detail };
  sendPending();
});

root.addEventListener("click", (event) => {
  if (event.target.closest("[data-reload]")) location.reload();
  if (event.target.closest("[data-practise]")) {
    practice.showModal();
    document.getElementById("practice-place").dispatchEvent(new Event("practise"));
    // Off the dialog's first button, so that Enter sends a row instead of closing it.
    practice.focus();
  }
});

// Tabbing past the last control would move focus to the browser's toolbar, and count as leaving.
document.addEventListener("keydown", (event) => {
  if (event.key !== "Tab" || !watch.isArmed) return;
  const controls = [...document.querySelectorAll("button, input")].filter((control) => control.offsetParent);
  if (event.shiftKey) controls.reverse();
  if (document.activeElement === controls.at(-1) || !controls.includes(document.activeElement)) {
    event.preventDefault();
    controls[0]?.focus();
  }
});

// A reload hands this tab's identity on to the next load. The note exists only while the page is
// unloaded, so a duplicated tab, which copies this storage, is a page of its own.
addEventListener("pagehide", () => {
  const { memory, report } = watch.unload();
  thisTab.write(path, { page, memory, at: Date.now() });
  if (report && link.isOpen) {
    const fields = { csrfmiddlewaretoken: root.dataset.csrf, page, message: JSON.stringify(report) };
    navigator.sendBeacon(root.dataset.reportUrl, new URLSearchParams(fields));
  }
});

/** @param {string} how The navigation's type. */
function carryOn(how) {
  const note = thisTab.read(path);
  thisTab.write(path, null);
  if (!note) return;
  const goneMs = Math.min(2 ** 30, Math.max(0, Date.now() - note.at));
  page = note.page;
  isSamePage = true;
  reloadMs = how === "reload" ? goneMs : null;
  watch.resume(note.memory, goneMs, how);
}

addEventListener("pageshow", (event) => event.persisted && carryOn("back_forward"));

carryOn(performance.getEntriesByType("navigation")[0]?.type ?? "reload");
for (const name of ["blur", "focus"]) addEventListener(name, update);
document.addEventListener("visibilitychange", update);
setInterval(update, 50);
