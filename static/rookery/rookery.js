// Optional enhancements: time zone guess, copy and print buttons, service worker. Every form works without them.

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

for (const button of document.querySelectorAll("[data-print]")) {
  button.hidden = false;
  button.addEventListener("click", () => print());
}

// Show the hints meant for the installed app. On an iPhone it has its own cookies, so it can open signed out.
if (navigator.standalone || matchMedia("(display-mode: standalone)").matches) {
  for (const part of document.querySelectorAll("[data-when-installed]")) part.hidden = false;
}

// navigator.serviceWorker exists only over HTTPS or on localhost.
navigator.serviceWorker?.register(document.currentScript.dataset.serviceWorker).catch(() => {});
