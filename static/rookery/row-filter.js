// Filters a list's rows as one types in its search box (templates/parts/search.html).
//
// In the list, [data-until-typed] is hidden while the box is empty, [data-while-empty] is hidden while it is not, and
// a [data-group] is hidden when none of its rows fits. [data-pick] is a row's main action.

const { announce, isComposing, searchByName } = window.nameSearch;

const FETCH_PAUSE_MS = 150;
const servedPlaces = new WeakMap();
// The last box of each id, whose text and focus pass to the box that replaces it when a live page is redrawn.
const searchBoxes = new Map();
let focusedBox = null;

const findList = (input) => document.getElementById(input.getAttribute("aria-controls"));
const findRows = (parent) => [...(parent?.querySelectorAll("[data-name]:not(option)") ?? [])];
const findPicks = (input) =>
  [...(findList(input)?.querySelectorAll("[data-pick]") ?? [])].filter((each) => each.getClientRects().length);

function announceRows(input, count) {
  const status = input.closest(".search").querySelector("[role=status]");
  announce(status, status.dataset, input.value.trim() ? count : null);
}

function filterRows(input) {
  const list = findList(input);
  if (!list) return;
  const isTyped = Boolean(input.value.trim());
  const rows = findRows(list);
  rows.forEach((row, place) => servedPlaces.has(row) || servedPlaces.set(row, place));
  rows.sort((one, other) => servedPlaces.get(one) - servedPlaces.get(other));
  const found = new Set(searchByName(rows, input.value));
  for (const row of rows) row.hidden = !found.has(row);
  for (const group of list.querySelectorAll("[data-group]")) {
    group.hidden = isTyped && !findRows(group).some((row) => found.has(row));
  }
  for (const part of list.querySelectorAll("[data-until-typed]")) {
    if (!isTyped) part.hidden = !part.querySelector("input:checked");
    else if (!part.matches("[data-name], [data-group]")) part.hidden = false;
  }
  for (const part of list.querySelectorAll("[data-while-empty]")) part.hidden = isTyped;
  for (const parent of new Set(rows.map((row) => row.parentElement))) {
    const wanted = [...found].filter((row) => row.parentElement === parent);
    const current = [...parent.children].filter((row) => found.has(row));
    // Moving a row would take the focus from it, so rows that are in order stay.
    if (wanted.some((row, place) => row !== current[place])) {
      const next = current.at(-1).nextSibling;
      for (const row of wanted) parent.insertBefore(row, next);
    }
  }
  announceRows(input, found.size);
}

// For a list that the page holds only a part of. If the request fails, the Find button still sends the form.
async function fetchRows(input) {
  const typed = input.value;
  await new Promise((resolve) => setTimeout(resolve, FETCH_PAUSE_MS));
  if (input.value !== typed) return;
  const url = `${location.pathname}?${new URLSearchParams(new FormData(input.form))}`;
  const html = await fetch(url).then((response) => response.text()).catch(() => "");
  const list = findList(input);
  const fresh = new DOMParser().parseFromString(html, "text/html").getElementById(list?.id);
  if (!fresh || input.value !== typed) return;
  list.replaceChildren(...fresh.childNodes);
  history.replaceState(null, "", url);
  // The server's list says so itself when it is empty.
  announceRows(input, findRows(list).length || null);
}

function setUpSearchBox(input) {
  const old = searchBoxes.get(input.id);
  searchBoxes.set(input.id, input);
  const isPaged = "paged" in input.dataset;
  const box = input.closest(".search");
  box.hidden = false;
  box.querySelector("button")?.toggleAttribute("hidden", !isPaged);
  input.addEventListener("input", () => (isPaged ? fetchRows(input) : filterRows(input)));
  // A page's own script can clear the box for the next name with form.reset(), which fires before it clears.
  box.addEventListener("reset", () => setTimeout(() => input.dispatchEvent(new Event("input"))));
  input.addEventListener("keydown", (event) => {
    if (isPaged || event.key !== "Enter" || isComposing(event)) return;
    event.preventDefault();
    const picks = input.value.trim() ? findPicks(input) : [];
    if (picks.length !== 1) return picks[0]?.focus();
    picks[0].click();
    // The next name is typed over this one.
    input.select();
  });
  if (!old) return;
  input.value = old.value;
  if (isPaged && input.value !== input.defaultValue) fetchRows(input);
  if (focusedBox === old) {
    input.focus({ preventScroll: true });
    input.setSelectionRange(old.selectionStart, old.selectionEnd);
  }
}

// The arrow keys go from a search box through the actions of its rows.
document.addEventListener("keydown", (event) => {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step || isComposing(event)) return;
  for (const input of searchBoxes.values()) {
    const stops = [input, ...findPicks(input)];
    const next = stops.includes(event.target) && stops[stops.indexOf(event.target) + step];
    if (!next) continue;
    event.preventDefault();
    next.focus();
  }
});

document.addEventListener("htmx:beforeSwap", () => {
  focusedBox = document.activeElement;
});

function setUp() {
  for (const input of document.querySelectorAll("input[data-filter]")) {
    if (searchBoxes.get(input.id) !== input) setUpSearchBox(input);
    const hasNewRows = findRows(findList(input)).some((row) => !servedPlaces.has(row));
    if (hasNewRows && !("paged" in input.dataset)) filterRows(input);
  }
}

setUp();
new MutationObserver(setUp).observe(document.body, { childList: true, subtree: true });
