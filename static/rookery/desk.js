// The tournament desk's keyboard: one key gives the marked board its result, and the mark moves to the next open one.
// Results are sent in the background and in order, so that a pile of slips can be typed without waiting for pages.

let markedId = location.hash.slice(1);
let sending = Promise.resolve();

const listBoards = () => [...document.querySelectorAll("[data-results] li")];
const findMarked = () => listBoards().find((board) => board.id === markedId);
const KEY_ALIASES = { 5: "=", "½": "=", "−": "-" };

function mark(board) {
  markedId = board?.id ?? markedId;
  for (const each of listBoards()) each.classList.toggle("marked", each.id === markedId);
}

function markNextOpen() {
  const boards = listBoards();
  const start = boards.indexOf(findMarked()) + 1;
  mark([...boards.slice(start), ...boards.slice(0, start)].find((board) => board.hasAttribute("data-open")));
}

function showMessages(page) {
  for (const old of document.querySelectorAll("main > .notice.error, main > .notice.warning")) old.remove();
  const messages = [...page.querySelectorAll("main > .notice[role]")];
  document.querySelector("main").prepend(...messages);
  messages.find((each) => each.matches(".error"))?.scrollIntoView({ block: "center" });
}

async function sendResult(url, fields, button) {
  try {
    const reply = await fetch(url, { method: "POST", body: fields, signal: AbortSignal.timeout?.(10000) });
    const page = new DOMParser().parseFromString(await reply.text(), "text/html");
    if (!page.getElementById("live")) throw new Error("This is not the desk.");
    showMessages(page);
    document.getElementById("no-connection").hidden = true;
  } catch {
    document.getElementById("no-connection").hidden = false;
    button.closest("li").setAttribute("data-open", "");
  }
  button.removeAttribute("aria-pressed");
  htmx.trigger("#live", "poll");
}

function giveResult(button) {
  const fields = new URLSearchParams(new FormData(button.form, button));
  // Each tap is a request of its own, even if the page has not been drawn again since the last.
  fields.set("form_key", crypto.getRandomValues(new Uint32Array(4)).join("-"));
  button.setAttribute("aria-pressed", "true");
  button.closest("li").removeAttribute("data-open");
  mark(button.closest("li"));
  markNextOpen();
  sending = sending.then(() => sendResult(button.formAction, fields, button));
}

document.addEventListener("submit", (event) => {
  if (!event.target.matches("[data-results]")) return;
  event.preventDefault();
  giveResult(event.submitter);
});

document.addEventListener("keydown", (event) => {
  const board = findMarked();
  const isTyping = event.target.matches("input, select, textarea");
  if (!board || isTyping || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  const key = KEY_ALIASES[event.key] ?? event.key;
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
restoreMark();
