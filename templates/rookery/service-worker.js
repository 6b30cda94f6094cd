// Keeps the offline page and what it needs. It keeps no page that is about anyone.

const CACHE = "rookery";
const OFFLINE = "{% url 'offline' %}";
const KEPT = [
  OFFLINE,
  "{% static 'rookery/rookery.css' %}",
  "{% static 'rookery/rookery.js' %}",
  "{% static 'rookery/outbox.js' %}",
  "{% static 'rookery/icons.svg' %}",
];
const PATIENCE_MS = 10000;

const renew = async () => (await caches.open(CACHE)).addAll(KEPT);

addEventListener("install", (event) => event.waitUntil(renew().then(() => skipWaiting())));
addEventListener("activate", (event) => event.waitUntil(clients.claim()));

addEventListener("fetch", (event) => {
  const { request } = event;
  const path = new URL(request.url).pathname;
  const fallback = request.mode === "navigate" ? OFFLINE : KEPT.find((each) => each === path);
  if (request.method !== "GET" || !fallback) return;
  // Bad Wi-Fi hangs more often than it fails.
  const tooSlow = new Promise((_resolve, reject) => setTimeout(reject, PATIENCE_MS));
  event.respondWith(Promise.race([fetch(request), tooSlow]).catch(() => caches.match(fallback, { ignoreVary: true })));
  // The home page is opened often enough to keep up with an upgrade.
  if (path === "{% url 'home' %}") event.waitUntil(renew().catch(() => {}));
});
