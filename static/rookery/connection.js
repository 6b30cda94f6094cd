// Before an ordinary form is sent, check that the server can be reached. If not, the page stays and says so.
// Nothing is kept to send later: a Break or a Pair that arrived an hour late would do harm.

const PATIENCE_MS = 6000;
const warning = document.getElementById("no-connection");
let isChecking = false;
let checked = null;

async function isReachable() {
  const began = Date.now();
  // Without cookies: a first tap may have just replaced the session, and the reply would then delete its cookie.
  const signal = AbortSignal.timeout?.(PATIENCE_MS);
  const options = { method: "HEAD", cache: "no-store", credentials: "omit", signal };
  const reply = await fetch(warning.dataset.probe, options).catch(() => null);
  // A pub's Wi-Fi portal answers too, but not with a manifest. A phone that fell asleep answers too late.
  return reply?.headers.get("Content-Type")?.includes("manifest") && Date.now() - began < PATIENCE_MS;
}

// On the window, so that the outbox has had its turn at the document.
addEventListener("submit", async (event) => {
  const { target: form, submitter } = event;
  warning.hidden = true;
  if (event.defaultPrevented || form === checked || form.getAttribute("method") !== "post") return;
  event.preventDefault();
  if (isChecking) return;
  isChecking = true;
  warning.hidden = Boolean(await isReachable());
  isChecking = false;
  if (!warning.hidden) return;
  // A live page may have redrawn itself meanwhile.
  if (!form.isConnected) document.body.append(Object.assign(form, { hidden: true }));
  checked = form;
  form.requestSubmit(submitter);
  checked = null;
});
