// A result is written to this phone first, and removed only when the server says that it has it.
// Each carries a key, so that sending it twice stores it once. This needs no service worker.
//
// <form data-outbox="new">     each tap is another game
// <form data-outbox="again">   the answer to a question about a tap, which it replaces; else an ordinary form
// <form data-outbox="game-7">  a later tap on the same game replaces one that is not sent yet
// data-outbox-refused="key"    on a form that shows why this tap was refused: it must not be sent again
// <a data-outbox-discard>      in an "again" form: throws away the tap that is asked about

const PREFIX = "rookery.outbox.";
// What the server said to a result that was sent in the background.
const RECEIPT = "rookery.receipt.";
const BOARDS = "rookery.boards";
const RETRY_MS = 5000;
const TIMEOUT_MS = 10000;
const SAVED_SHOWN_MS = 15000;
const BOARD_KEPT_MS = 6 * 3600 * 1000;
const offlinePage = document.getElementById("kept-board");
const list = document.getElementById("outbox");
const me = document.body.dataset.player;
let flushing = Promise.resolve();

const storedUnder = (prefix) =>
  Object.keys(localStorage)
    .filter((name) => name.startsWith(prefix))
    .map((name) => JSON.parse(localStorage[name]))
    .sort((one, other) => one.tappedAt - other.tappedAt);
const entries = () => storedUnder(PREFIX);
const stored = (id) => JSON.parse(localStorage.getItem(PREFIX + id));
const store = (entry) => localStorage.setItem(PREFIX + entry.id, JSON.stringify(entry));
const discard = (entry) => localStorage.removeItem(PREFIX + entry.id);
const storeReceipt = (receipt) => localStorage.setItem(RECEIPT + receipt.id, JSON.stringify(receipt));
const dismiss = (receipt) => localStorage.removeItem(RECEIPT + receipt.id);
const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

// The entry that this page asks about. One for a game is stored under the game, so it is found by its key.
function beingAnswered() {
  const key = document.querySelector('[data-outbox="again"] [name="key"]')?.value;
  return entries().find((entry) => entry.fields.key === key);
}

async function fetchPage(url) {
  try {
    const reply = await fetch(url, { signal: AbortSignal.timeout?.(TIMEOUT_MS) });
    return new DOMParser().parseFromString(await reply.text(), "text/html");
  } catch {
    return null;
  }
}

function fieldsOf(entry) {
  const csrfmiddlewaretoken = document.cookie.match(/(?:^|; )csrftoken=([^;]+)/)?.[1] ?? "";
  const waited = Math.max(0, Math.round((Date.now() - entry.tappedAt) / 1000));
  return { ...entry.fields, csrfmiddlewaretoken, waited };
}

async function send(entry) {
  try {
    const reply = await fetch(entry.url, {
      method: "POST",
      headers: { "X-Outbox": entry.player },
      body: new URLSearchParams(fieldsOf(entry)),
      signal: AbortSignal.timeout?.(TIMEOUT_MS),
    });
    const answer = await reply.json();
    return ["sent", "sign-in", "look"].includes(answer.outcome) ? answer : { outcome: "unsent" };
  } catch {
    return { outcome: "unsent" };
  }
}

// The server has a question or an objection, and an ordinary submit shows it. The entry stays meanwhile.
function look(entry) {
  const form = Object.assign(document.createElement("form"), { method: "post", action: entry.url });
  for (const [name, value] of Object.entries(fieldsOf(entry))) {
    form.append(Object.assign(document.createElement("input"), { type: "hidden", name, value }));
  }
  document.body.append(form);
  form.requestSubmit();
}

// "Sent" only means that the server has answered. Whether it saved the result is in the next page's messages.
async function writeReceipt({ id, player, label, tappedAt }, next) {
  const receipt = { id, player, label, tappedAt, state: "delivered" };
  storeReceipt(receipt);
  const page = await fetchPage(next);
  const messages = [...(page?.querySelectorAll("main > .notice[role]") ?? [])];
  if (messages.some((each) => each.matches(".error"))) receipt.state = "refused";
  else if (messages.length && messages.every((each) => each.matches(".success"))) receipt.state = "saved";
  storeReceipt({ ...receipt, words: messages.map((each) => each.textContent).join(" ") });
}

async function sendAll(justTapped, { evenRefused }) {
  let isOutOfDate = false;
  let isDown = false;
  for (const entry of entries().filter((each) => evenRefused || each.state !== "look")) {
    const { outcome, next } = isDown ? { outcome: "unsent" } : await send(entry);
    isDown = outcome === "unsent";
    // It may have been replaced or discarded while it was on its way.
    if (stored(entry.id)?.version !== entry.version) continue;
    if (outcome === "sent") {
      discard(entry);
      keepBoards(keptBoards().filter((board) => board.slot !== entry.id));
    } else {
      store({ ...entry, state: outcome });
    }
    if (entry.version === justTapped && outcome === "sent") return location.assign(next);
    if (entry.version === justTapped && outcome === "look") return look(entry);
    if (outcome === "sent") {
      await Promise.all([writeReceipt(entry, next), refreshBoards()]);
      isOutOfDate ||= Boolean(offlinePage || document.querySelector(`[data-outbox="${entry.id}"]`));
    }
  }
  draw();
  // A live page redraws itself.
  if (isOutOfDate && !document.getElementById("live")) location.reload();
}

function flush(justTapped = null, options = {}) {
  flushing = flushing.then(() => sendAll(justTapped, options));
  return flushing;
}

// A plain "Saved" goes by itself, once it has been on a screen for long enough. Any other waits for an OK.
function receiptsToShow() {
  for (const receipt of storedUnder(RECEIPT).filter((each) => each.state === "saved" && each.player === me)) {
    if (!receipt.shownAt && !document.hidden) storeReceipt({ ...receipt, shownAt: Date.now() });
    else if (Date.now() - receipt.shownAt > SAVED_SHOWN_MS) dismiss(receipt);
  }
  return storedUnder(RECEIPT).filter((each) => each.player === me);
}

function draw() {
  const asked = beingAnswered();
  const shown = [...receiptsToShow(), ...entries().filter((each) => each.id !== asked?.id || each.state !== "look")];
  const signature = JSON.stringify(shown);
  if (list.dataset.shows !== signature) list.replaceChildren(...shown.map(toast));
  list.dataset.shows = signature;
  if (offlinePage) drawKeptBoards();
  for (const button of document.querySelectorAll("[data-outbox] button[value]")) {
    const tapped = stored(button.form.dataset.outbox)?.fields[button.name] === button.value;
    if (tapped) button.setAttribute("aria-pressed", "true");
    else button.removeAttribute("aria-pressed");
  }
}

function toast(entry) {
  const item = document.getElementById("outbox-entry").content.firstElementChild.cloneNode(true);
  for (const part of item.querySelectorAll("[data-when]")) {
    if (!part.dataset.when.split(" ").includes(entry.state)) part.remove();
  }
  item.classList.toggle("success", entry.state === "saved");
  item.querySelector("[data-label]").textContent = entry.label;
  // The server's words may begin with the same "Saved." as the heading.
  item.querySelector("[data-words]").textContent = entry.words?.replace(item.querySelector("b").textContent, "");
  item.querySelector("[data-look]")?.addEventListener("click", () => look(entry));
  item.querySelector("[data-dismiss]")?.addEventListener("click", () => {
    dismiss(entry);
    draw();
  });
  const button = item.querySelector("[data-discard]");
  button?.addEventListener("click", () => {
    if (confirm(button.dataset.discard)) discard(entry);
    draw();
  });
  return item;
}

async function onSubmit(event) {
  const { target: form, submitter } = event;
  const slot = form.dataset.outbox;
  const earlier = slot === "again" ? beingAnswered() : null;
  // A question about any other form must not turn that form into something that is sent later.
  if (!slot || !submitter || (slot === "again" && !earlier)) return;
  const fields = Object.fromEntries(new FormData(form));
  if (submitter.name) fields[submitter.name] = submitter.value;
  if (slot !== "again") fields.key = newKey();
  const id = earlier?.id ?? (slot === "new" ? fields.key : slot);
  const entry = {
    id,
    fields,
    version: newKey(),
    url: submitter.getAttribute("formaction") ?? form.getAttribute("action") ?? location.pathname + location.search,
    player: form.closest("[data-player]").dataset.player,
    label: earlier?.label ?? `${form.dataset.label}: ${submitter.textContent.trim()}`,
    tappedAt: earlier?.tappedAt ?? Date.now(),
    state: "sending",
  };
  // If the phone will not store it, this throws, and the form is sent the ordinary way.
  store(entry);
  event.preventDefault();
  dismiss(entry);
  draw();
  submitter.disabled = true;
  await flush(entry.version);
  submitter.disabled = stored(id) === null;
}

// The offline page shows the boards that the lobby or Home showed last, so that their buttons still work.
const keptBoards = () =>
  JSON.parse(localStorage.getItem(BOARDS) ?? "[]").filter((board) => Date.now() - board.seenAt < BOARD_KEPT_MS);

function keepBoards(boards) {
  if (boards.length) localStorage.setItem(BOARDS, JSON.stringify(boards));
  else localStorage.removeItem(BOARDS);
}

// Home knows the boards of all nights, and a lobby those of its own.
function speaksFor(page, board) {
  return ["all", board.night].includes(page.querySelector("[data-boards-of]")?.dataset.boardsOf);
}

function takeBoardsFrom(page) {
  const roots = [page, ...[...page.querySelectorAll("template[data-boards]")].map((each) => each.content)];
  const shown = roots
    .flatMap((root) => [...root.querySelectorAll("[data-keep-offline]")])
    .map(({ dataset, outerHTML: html }) => ({ slot: dataset.outbox, night: dataset.keepOffline, html }))
    .map((board) => ({ ...board, player: me, seenAt: Date.now() }));
  keepBoards([...keptBoards().filter((board) => board.player === me && !speaksFor(page, board)), ...shown]);
}

// Any other page, such as the game's own, may show that a kept board is over. Home is asked, as by a poll.
async function refreshBoards() {
  if (keptBoards().every((board) => speaksFor(document, board))) return;
  const home = await fetchPage(`${list.dataset.home}?version=boards`);
  if (home?.body.dataset.player === me) takeBoardsFrom(home);
}

function drawKeptBoards() {
  const boards = keptBoards().map((board) => ({
    ...board,
    isTapped: stored(board.slot) !== null,
    minutes: Math.round((Date.now() - board.seenAt) / 60000),
  }));
  const signature = JSON.stringify(boards.map(({ slot, isTapped, minutes }) => [slot, isTapped, minutes]));
  if (offlinePage.dataset.shows === signature) return;
  offlinePage.dataset.shows = signature;
  offlinePage.replaceChildren();
  const notes = document.getElementById("kept-board-notes").content;
  const words = new Intl.RelativeTimeFormat(document.documentElement.lang);
  for (const { html, isTapped, minutes } of boards) {
    const note = notes.querySelector(isTapped ? "[data-tapped]" : "[data-untapped]").cloneNode(true);
    note.querySelector("time")?.replaceChildren(words.format(-Math.max(1, minutes), "minute"));
    offlinePage.append(note);
    offlinePage.insertAdjacentHTML("beforeend", html);
    // A second tap here is more likely the next game's result than a change of mind.
    for (const button of offlinePage.lastElementChild.querySelectorAll("button")) button.disabled = isTapped;
  }
}

async function leaveWhenOnline() {
  const reply = await fetch(offlinePage.dataset.probe).catch(() => null);
  if (reply?.ok && !entries().length && location.pathname !== offlinePage.dataset.path) location.reload();
}

if (offlinePage) {
  setInterval(leaveWhenOnline, RETRY_MS);
} else {
  takeBoardsFrom(document);
  refreshBoards();
}
const refusedKey = document.querySelector("[data-outbox-refused]")?.dataset.outboxRefused;
if (refusedKey) entries().filter((entry) => entry.fields.key === refusedKey).forEach(discard);
// An earlier version kept a board under this name, with no date.
localStorage.removeItem("rookery.board");
document.addEventListener("submit", onSubmit);
document.addEventListener("click", ({ target }) => {
  const asked = target.closest("[data-outbox-discard]") && beingAnswered();
  if (asked) discard(asked);
});
document.addEventListener("htmx:afterSwap", () => {
  takeBoardsFrom(document);
  draw();
});
// A 204 says that the page is as true as when it was drawn.
document.addEventListener("htmx:afterRequest", ({ detail }) => {
  if (detail.xhr.status !== 204) return;
  keepBoards(keptBoards().map((board) => (speaksFor(document, board) ? { ...board, seenAt: Date.now() } : board)));
});
addEventListener("online", () => flush());
draw();
for (let first = true; ; first = false) {
  await flush(null, { evenRefused: first });
  await new Promise((resume) => setTimeout(resume, RETRY_MS));
}
