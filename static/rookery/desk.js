// The tournament desk's keyboard: one key gives the marked board its result, and the mark moves to the next open one.
// Results are sent in the background and in order, so that a pile of slips can be typed without waiting for pages.

let markedId = location.hash.slice(1);
let sending = Promise.resolve();
let unsent = 0;
// By the id of a board's row: why its last result was not saved, and the last outcome typed for it.
const failures = new Map();
const typed = new Map();
// By the id of a board's row: the key of a result that the page does not show yet, and when it was saved.
const pending = new Map();
let polledAt = 0;

const listBoards = () => [...document.querySelectorAll("[data-results] li")];
const findMarked = () => listBoards().find((board) => board.id === markedId);
const KEY_ALIASES = { 5: "=", "½": "=", "−": "-" };
// A French keyboard's top row gives its digits only with Shift. These are the same keys without it.
const UNSHIFTED_DIGITS = { "Digit1 &": "1", "Digit0 à": "0", "Digit5 (": "=" };

function mark(board) {
  markedId = board?.id ?? markedId;
  for (const each of listBoards()) each.classList.toggle("marked", each.id === markedId);
}

function markNextOpen() {
  const boards = listBoards();
  const start = boards.indexOf(findMarked()) + 1;
  mark([...boards.slice(start), ...boards.slice(0, start)].find((board) => board.hasAttribute("data-open")));
}

// A failure stays on its board until a later result for that board is saved.
function drawFailures() {
  for (const board of listBoards()) {
    board.querySelector(".notice")?.remove();
    if (!failures.has(board.id)) continue;
    const notice = Object.assign(document.createElement("p"), { className: "notice error", role: "alert" });
    notice.textContent = failures.get(board.id);
    board.append(notice);
    board.setAttribute("data-open", "");
  }
}

// A typed result stays ringed, and its board is not open, until a poll that began after it was saved.
function drawPending() {
  for (const board of listBoards()) {
    const key = pending.get(board.id)?.key;
    for (const button of board.querySelectorAll("[data-key]")) {
      if (button.dataset.key === key) button.setAttribute("aria-pressed", "true");
      else button.removeAttribute("aria-pressed");
    }
    if (key) board.removeAttribute("data-open");
  }
}

function dropShownResults() {
  for (const [boardId, { savedAt }] of pending) if (savedAt <= polledAt) pending.delete(boardId);
  drawPending();
}

// Returns why the result was not saved, or an empty string. Other messages go to the top of the page.
async function postResult(url, fields) {
  const notSaved = document.querySelector("[data-results]").dataset.notSaved;
  try {
    const reply = await fetch(url, { method: "POST", body: fields, signal: AbortSignal.timeout?.(10000) });
    const page = new DOMParser().parseFromString(await reply.text(), "text/html");
    if (!page.getElementById("live")) return notSaved;
    document.querySelector("main").prepend(...page.querySelectorAll("main > .notice[role]:not(.error)"));
    return page.querySelector("main > .notice.error[role]")?.textContent ?? "";
  } catch {
    return notSaved;
  }
}

async function sendResult(boardId, url, fields, result) {
  const failure = await postResult(url, fields);
  if (failure) failures.set(boardId, failure);
  else failures.delete(boardId);
  // A retry must not claim to have seen a result that was never saved.
  if (failure) typed.delete(boardId);
  if (failure && pending.get(boardId) === result) pending.delete(boardId);
  result.savedAt = performance.now();
  unsent -= 1;
  drawFailures();
  drawPending();
  if (!unsent) htmx.trigger("#live", "poll");
}

function giveResult(button) {
  const board = button.closest("li");
  const fields = new URLSearchParams(new FormData(button.form, button));
  const [outcome, first, seen] = button.value.split(" ");
  // A correction that is typed before the page is drawn again has seen the result that it corrects.
  const earlier = typed.get(board.id);
  fields.set("outcome", [outcome, first, earlier?.shown === seen ? earlier.outcome : seen].join(" "));
  typed.set(board.id, { outcome, shown: seen });
  // Each tap is a request of its own, even if the page has not been drawn again since the last.
  fields.set("form_key", crypto.getRandomValues(new Uint32Array(4)).join("-"));
  const result = { key: button.dataset.key, savedAt: Infinity };
  pending.set(board.id, result);
  drawPending();
  mark(board);
  markNextOpen();
  unsent += 1;
  sending = sending.then(() => sendResult(board.id, button.formAction, fields, result));
}

addEventListener("beforeunload", (event) => unsent && event.preventDefault());

document.addEventListener("submit", (event) => {
  if (!event.target.matches("[data-results]")) return;
  event.preventDefault();
  giveResult(event.submitter);
});

document.addEventListener("keydown", (event) => {
  const board = findMarked();
  const isTyping = event.target.matches("input, select, textarea");
  if (!board || isTyping || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  const key = UNSHIFTED_DIGITS[`${event.code} ${event.key}`] ?? KEY_ALIASES[event.key] ?? event.key;
  const button = [...board.querySelectorAll("[data-key]")].find((each) => each.dataset.key === key);
  if (key === "ArrowDown") mark(board.nextElementSibling);
  else if (key === "ArrowUp") mark(board.previousElementSibling);
  else if (button) giveResult(button);
  else return;
  event.preventDefault();
  findMarked().scrollIntoView({ block: "nearest" });
});

const restoreMark = () => (findMarked() ? mark(findMarked()) : markNextOpen());
document.addEventListener("htmx:afterSettle", restoreMark);
document.addEventListener("htmx:afterSwap", restoreMark);
document.addEventListener("htmx:afterSwap", drawFailures);
document.addEventListener("htmx:afterSwap", drawPending);
document.addEventListener("htmx:afterSettle", drawPending);
document.addEventListener("htmx:beforeRequest", () => {
  polledAt = performance.now();
});
document.addEventListener("htmx:afterRequest", ({ detail }) => detail.successful && dropShownResults());
restoreMark();
