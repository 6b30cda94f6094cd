// Keeps the offline page and what it needs. It keeps no page that is about anyone.

const CACHE = "rookery";
const OFFLINE = "{% url 'offline' %}";
const KEPT = [
  OFFLINE,
  "{% static 'rookery/rookery.css' %}",
  "{% static 'rookery/rookery.js' %}",
  "{% static 'rookery/outbox.js' %}",
  "{% static 'rookery/connection.js' %}",
  "{% static 'rookery/icons.svg' %}",
];
const PROBE = "{% url 'health' %}";
const PROBE_AFTER_MS = 3000;
const PROBE_TIMEOUT_MS = 8000;

const renew = async () => (await caches.open(CACHE)).addAll(KEPT);
const pause = (ms) => new Promise((resume) => setTimeout(resume, ms));
const serverAnswers = () =>
  Promise.race([fetch(PROBE, { cache: "no-store" }).then(() => true, () => false), pause(PROBE_TIMEOUT_MS)]);

// Bad Wi-Fi hangs more often than it fails. A slow page looks the same, so a second request tells them apart.
async function fetchWhileConnected(request) {
  let isWaiting = true;
  const reply = fetch(request).finally(() => (isWaiting = false));
  const watch = async () => {
    do await pause(PROBE_AFTER_MS);
    while (isWaiting && (await serverAnswers()));
    throw new Error("The server cannot be reached.");
  };
  return Promise.race([reply, watch()]);
}

addEventListener("install", (event) => event.waitUntil(renew().then(() => skipWaiting())));
addEventListener("activate", (event) => event.waitUntil(clients.claim()));

addEventListener("fetch", (event) => {
  const { request } = event;
  const path = new URL(request.url).pathname;
  // A path that names a file is a download. The browser does those itself, however long they take.
  const isPage = request.mode === "navigate" && !/\.\w+$/.test(path);
  const fallback = isPage ? OFFLINE : KEPT.find((each) => each === path);
  if (request.method !== "GET" || !fallback) return;
  event.respondWith(fetchWhileConnected(request).catch(() => caches.match(fallback, { ignoreVary: true })));
  // The home page is opened often enough to keep up with an upgrade.
  if (path === "{% url 'home' %}") event.waitUntil(renew().catch(() => {}));
});
