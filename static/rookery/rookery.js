// Small comforts. Every form works without them.

for (const select of document.querySelectorAll("[data-guess-time-zone]")) {
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  if ([...select.options].some((option) => option.value === zone)) select.value = zone;
}

// Browsers offer the clipboard only over HTTPS.
for (const button of navigator.clipboard ? document.querySelectorAll("[data-copy]") : []) {
  button.hidden = false;
  button.addEventListener("click", async () => {
    await navigator.clipboard.writeText(button.dataset.copy);
    button.textContent = button.dataset.done;
  });
}

// What the last tap achieved is old news once the page has moved on by itself.
document.addEventListener("htmx:afterSwap", () => {
  for (const notice of document.querySelectorAll("main > .notice.success")) notice.remove();
});
