// A result is written to this phone first, and removed only when the server says that it has it.
// Each carries a key, so that sending it twice stores it once. This needs no service worker.
//
// <form data-outbox="new">     each tap is another game
// <form data-outbox="again">   the answer to a question about a tap, which it replaces
// <form data-outbox="game-7">  a later tap on the same game replaces one that is not sent yet

const PREFIX = "rookery.outbox.";
const BOARD = "rookery.board";
const RETRY_MS = 5000;
const TIMEOUT_MS = 10000;
const offlinePage = document.getElementById("kept-board");
let flushing = Promise.resolve();

const entries = () =>
  Object.keys(localStorage)
    .filter((name) => name.startsWith(PREFIX))
    .map((name) => JSON.parse(localStorage[name]))
    .sort((one, other) => one.tappedAt - other.tappedAt);
const stored = (id) => JSON.parse(localStorage.getItem(PREFIX + id));
const store = (entry) => localStorage.setItem(PREFIX + entry.id, JSON.stringify(entry));
const discard = (entry) => localStorage.removeItem(PREFIX + entry.id);
const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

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
  form.submit();
}

async function sendAll(justTapped, { evenRefused }) {
  let anySent = false;
  let isDown = false;
  for (const entry of entries().filter((each) => evenRefused || each.state !== "look")) {
    const { outcome, next } = isDown ? { outcome: "unsent" } : await send(entry);
    isDown = outcome === "unsent";
    // It may have been replaced or discarded while it was on its way.
    if (stored(entry.id)?.version !== entry.version) continue;
    if (outcome === "sent") {
      discard(entry);
      anySent = true;
    } else {
      store({ ...entry, state: outcome });
    }
    if (entry.version === justTapped && outcome === "sent") return location.assign(next);
    if (entry.version === justTapped && outcome === "look") return look(entry);
  }
  draw();
  if (anySent && (offlinePage || document.getElementById("live"))) location.reload();
}

function flush(justTapped = null, options = {}) {
  flushing = flushing.then(() => sendAll(justTapped, options));
  return flushing;
}

function draw() {
  const beingAnswered = document.querySelector('[data-outbox="again"] [name="key"]')?.value;
  const shown = entries().filter((entry) => entry.id !== beingAnswered || entry.state !== "look");
  const list = document.getElementById("outbox");
  const signature = JSON.stringify(shown);
  if (list.dataset.shows !== signature) list.replaceChildren(...shown.map(toast));
  list.dataset.shows = signature;
  for (const button of document.querySelectorAll("[data-outbox] button[value]")) {
    const tapped = stored(button.form.dataset.outbox)?.fields[button.name] === button.value;
    if (tapped) button.setAttribute("aria-pressed", "true");
    else button.removeAttribute("aria-pressed");
  }
}

function toast(entry) {
  const item = document.getElementById("outbox-entry").content.firstElementChild.cloneNode(true);
  for (const part of item.querySelectorAll("[data-when]")) part.hidden = !part.dataset.when.includes(entry.state);
  item.querySelector("[data-label]").textContent = entry.label;
  item.querySelector("[data-look]").addEventListener("click", () => look(entry));
  const button = item.querySelector("[data-discard]");
  button.addEventListener("click", () => {
    if (confirm(button.dataset.discard)) discard(entry);
    draw();
  });
  return item;
}

async function onSubmit(event) {
  const { target: form, submitter } = event;
  const slot = form.dataset.outbox;
  if (!slot || !submitter) return;
  const fields = Object.fromEntries(new FormData(form));
  if (submitter.name) fields[submitter.name] = submitter.value;
  if (slot !== "again") fields.key = newKey();
  const id = slot === "new" || slot === "again" ? fields.key : slot;
  const earlier = slot === "again" ? stored(id) : null;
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
  draw();
  submitter.disabled = true;
  await flush(entry.version);
  submitter.disabled = stored(id) === null;
}

// The offline page shows the boards that the lobby showed last, so that their buttons still work.
function keepBoard() {
  const boards = [...document.querySelectorAll("[data-keep-offline]")].map((each) => each.outerHTML);
  if (boards.length) localStorage.setItem(BOARD, boards.join(""));
  else if (document.querySelector("[data-lobby]") || !document.body.dataset.player) localStorage.removeItem(BOARD);
}

async function leaveWhenOnline() {
  const reply = await fetch(offlinePage.dataset.probe).catch(() => null);
  if (reply?.ok && !entries().length && location.pathname !== offlinePage.dataset.path) location.reload();
}

if (offlinePage) {
  offlinePage.innerHTML = localStorage.getItem(BOARD) ?? "";
  setInterval(leaveWhenOnline, RETRY_MS);
} else {
  keepBoard();
}
document.addEventListener("submit", onSubmit);
document.addEventListener("htmx:afterSwap", () => {
  keepBoard();
  draw();
});
addEventListener("online", () => flush());
draw();
for (let first = true; ; first = false) {
  await flush(null, { evenRefused: first });
  await new Promise((resume) => setTimeout(resume, RETRY_MS));
}
