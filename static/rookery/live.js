// Around htmx's polling: a page that cannot reach the server says how old it is.

let heardAt = Date.now();
const isOurs = (xhr) => xhr.status === 204 || (xhr.status === 200 && xhr.responseText.includes('id="live"'));

// A pub's Wi-Fi portal answers every request with a page of its own.
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  detail.shouldSwap &&= isOurs(detail.xhr);
});

document.addEventListener("htmx:afterRequest", ({ detail }) => {
  const age = document.getElementById("age");
  age.hidden = isOurs(detail.xhr);
  if (age.hidden) heardAt = Date.now();
  const seconds = Math.round((heardAt - Date.now()) / 1000);
  const words = new Intl.RelativeTimeFormat(document.documentElement.lang);
  age.querySelector("time").textContent =
    seconds > -60 ? words.format(seconds, "second") : words.format(Math.round(seconds / 60), "minute");
});

// What the last tap achieved is old news once the page has moved on by itself.
document.addEventListener("htmx:afterSwap", () => {
  for (const notice of document.querySelectorAll("main > .notice.success")) notice.classList.add("old");
});
