// Checks that the server is reachable before a POST form is submitted. If not, shows a warning and stays on the page.
// These forms are not queued like results: a "Break" or "Pair" that arrived an hour late would do harm.

const PATIENCE_MS = 6000;
const warning = document.getElementById("no-connection");
let isChecking = false;
let checked = null;

async function isServerReachable() {
  const began = Date.now();
  // Send no cookies. An earlier submit may have just replaced the session, and the reply to a request with
  // the old session cookie would delete the new one.
  const signal = AbortSignal.timeout?.(PATIENCE_MS);
  const options = { method: "HEAD", cache: "no-store", credentials: "omit", signal };
  const reply = await fetch(warning.dataset.probe, options).catch(() => null);
  // Check the content type, because a Wi-Fi sign-in portal answers any request with its own page.
  // Check the time, because the phone may have slept during the request.
  return reply?.headers.get("Content-Type")?.includes("manifest") && Date.now() - began < PATIENCE_MS;
}

// Listens on window so that it runs after outbox.js, which listens on document and takes over its own forms.
addEventListener("submit", async (event) => {
  const { target: form, submitter } = event;
  warning.hidden = true;
  if (event.defaultPrevented || form === checked || form.getAttribute("method") !== "post") return;
  event.preventDefault();
  if (isChecking) return;
  isChecking = true;
  warning.hidden = Boolean(await isServerReachable());
  isChecking = false;
  if (!warning.hidden) return;
  // Polling may have removed the form during the check, and a detached form cannot be submitted.
  if (!form.isConnected) document.body.append(Object.assign(form, { hidden: true }));
  checked = form;
  form.requestSubmit(submitter);
  checked = null;
});
