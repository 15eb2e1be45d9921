// Requests to `bassette review`, which may have been started again since the page was drawn.

/** As review/access.py has it. */
async function signature(key, text) {
  const bytes = (string) => new TextEncoder().encode(string);
  const signer = await crypto.subtle.importKey("raw", bytes(key), { name: "HMAC", hash: "SHA-256" }, false, ["sign"]);
  const signed = new Uint8Array(await crypto.subtle.sign("HMAC", signer, bytes(text)));
  return [...signed].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** So that a reload and the links go on working. */
function adoptToken(access, token) {
  const renewed = (address) => address.replace(`token=${access.token}`, `token=${token}`);
  history.replaceState(history.state, "", renewed(location.href));
  for (const link of document.querySelectorAll('a[href*="token="]')) link.href = renewed(link.href);
  access.token = token;
}

/** As `fetch`. `access` has the page's `token` and `key`. */
async function served(access, path, options = {}) {
  const send = (token) => fetch(path, { ...options, headers: { ...options.headers, "X-Token": token } });
  const response = await send(access.token);
  if (response.status !== 403) return response;
  const { challenge } = await response.clone().json().catch(() => ({}));
  if (!challenge?.startsWith(`${location.port}:`)) return response;
  const token = await signature(access.key, challenge);
  const again = await send(token);
  if (again.status !== 403) adoptToken(access, token);
  return again;
}
