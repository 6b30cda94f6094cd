// Caches the offline page and its assets, and serves them when the network fails. Caches no personal data.
// It also shows the messages of Web Push, which push/messages.py writes.

const CACHE = "rookery";
const OFFLINE = "{% url 'offline' %}";
const STYLESHEET_LINKS = `{% include "parts/stylesheets.html" %}`;
const KEPT = [
  OFFLINE,
  ...Array.from(STYLESHEET_LINKS.matchAll(/href="([^"]+)"/g), (match) => match[1]),
  "{% static 'rookery/rookery.js' %}",
  "{% static 'rookery/outbox.js' %}",
  "{% static 'rookery/connection.js' %}",
  "{% static 'rookery/icons.svg' %}",
];
const SUBSCRIPTIONS = "{% url 'api:push_subscriptions' %}";
// push-subscription.js writes it.
const RENEWAL_CACHE = "rookery-push";
const SIGN_OUT = "{% url 'account_logout' %}";
const PROBE = "{% url 'health' %}";
const PROBE_AFTER_MS = 3000;
const PROBE_TIMEOUT_MS = 8000;

const pause = (ms) => new Promise((resume) => setTimeout(resume, ms));
const probeServer = () =>
  Promise.race([fetch(PROBE, { cache: "no-store" }).then(() => true, () => false), pause(PROBE_TIMEOUT_MS)]);

// Stores the files in KEPT, and drops their older versions.
async function refreshCache() {
  const cache = await caches.open(CACHE);
  await cache.addAll(KEPT);
  for (const { url } of await cache.keys()) {
    if (!KEPT.some((each) => url.endsWith(each))) await cache.delete(url);
  }
}

// Fetches `request`, but rejects if the server stops answering probes meanwhile. On bad Wi-Fi a request often
// hangs instead of failing, and the probe tells that apart from a page that is merely slow.
async function fetchWhileConnected(request) {
  let isWaiting = true;
  const reply = fetch(request).finally(() => (isWaiting = false));
  const watchConnection = async () => {
    do await pause(PROBE_AFTER_MS);
    while (isWaiting && (await probeServer()));
    throw new Error("The server cannot be reached.");
  };
  return Promise.race([reply, watchConnection()]);
}

addEventListener("install", (event) => event.waitUntil(refreshCache().then(() => skipWaiting())));
addEventListener("activate", (event) => event.waitUntil(clients.claim()));

addEventListener("fetch", (event) => {
  const { request } = event;
  const { pathname: path, search } = new URL(request.url);
  if (request.method === "POST" && path === SIGN_OUT) event.waitUntil(unsubscribe());
  // A path with a file extension is a download. Leave those to the browser, however long they take.
  const isPage = request.mode === "navigate" && !/\.\w+$/.test(path);
  const fallback = isPage ? OFFLINE : KEPT.find((each) => each === path + search);
  if (request.method !== "GET" || !fallback) return;
  event.respondWith(fetchWhileConnected(request).catch(() => caches.match(fallback, { ignoreVary: true })));
  // Refresh the cache on each visit to the home page, so that it follows upgrades of the server.
  if (path === "{% url 'home' %}") event.waitUntil(refreshCache().catch(() => {}));
});

addEventListener("push", (event) => {
  const { title, body, path, tag, lang } = event.data.json();
  const icon = "{% static 'rookery/mark-192.png' %}";
  // Without `renotify`, the next round's board would replace the last one in silence.
  event.waitUntil(registration.showNotification(title, { body, tag, lang, icon, renotify: true, data: { path } }));
});

// Sends the server a new subscription when the browser has dropped or replaced its own. Each sign-in changes
// the CSRF secret, so the stored token cannot subscribe the browser's next user.
async function subscribeAgain() {
  const stored = await caches.match(SUBSCRIPTIONS, { cacheName: RENEWAL_CACHE });
  if (!stored) return;
  const { key, csrf } = await stored.json();
  const subscription = await registration.pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: key });
  const { endpoint, keys } = subscription.toJSON();
  const headers = { "Content-Type": "application/json", "X-CSRFToken": csrf };
  await fetch(SUBSCRIPTIONS, { method: "POST", headers, body: JSON.stringify({ endpoint, keys }) });
}

// Deleting the server's copy is not enough: a message may wait at the service, and a backup may bring the copy back.
async function unsubscribe() {
  await caches.delete(RENEWAL_CACHE);
  await (await registration.pushManager?.getSubscription())?.unsubscribe();
}

addEventListener("pushsubscriptionchange", (event) => event.waitUntil(subscribeAgain()));

// Uses a window only if it shows that page already, since another may be the TV or a half-filled form.
async function openPage(path) {
  const { href } = new URL(path, location.origin);
  const open = (await clients.matchAll({ type: "window" })).find((each) => each.url === href);
  return open ? Promise.allSettled([open.focus(), open.navigate(href)]) : clients.openWindow(href);
}

addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(openPage(event.notification.data.path));
});
