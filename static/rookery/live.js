// Supports pages that poll with htmx. When a poll fails, shows how long ago the page was last up to date.

let heardAt = Date.now();
const isRookeryReply = (xhr) => xhr.status === 204 || (xhr.status === 200 && xhr.responseText.includes('id="live"'));

// Ignore replies that are not from Rookery: a Wi-Fi sign-in portal answers any request with its own page.
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  detail.shouldSwap &&= isRookeryReply(detail.xhr);
});

document.addEventListener("htmx:afterRequest", ({ detail }) => {
  const age = document.getElementById("age");
  age.hidden = isRookeryReply(detail.xhr);
  if (age.hidden) heardAt = Date.now();
  const seconds = Math.round((heardAt - Date.now()) / 1000);
  const words = new Intl.RelativeTimeFormat(document.documentElement.lang);
  age.querySelector("time").textContent =
    seconds > -60 ? words.format(seconds, "second") : words.format(Math.round(seconds / 60), "minute");
});

// Hide success messages when polling redraws the page, because they describe its earlier state.
document.addEventListener("htmx:afterSwap", () => {
  for (const notice of document.querySelectorAll("main > .notice.success")) notice.classList.add("old");
});
