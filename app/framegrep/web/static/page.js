// Talks to the API, and brings the parts of a page marked `data-region` up to date.

export const $ = (selector, within = document) => within.querySelector(selector);
export const $$ = (selector, within = document) => [...within.querySelectorAll(selector)];

const OFFLINE = "The server does not answer";
let toastTimer, refreshing;

export const sentence = (text) => text.replace(/^[a-z]+ /, (word) => word[0].toUpperCase() + word.slice(1));

export function toast(message, trouble = false) {
  const box = $("#toast");
  box.hidePopover(); // showing it anew puts it above an open dialog
  box.showPopover();
  box.textContent = sentence(message);
  box.classList.toggle("trouble", trouble);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => box.hidePopover(), trouble ? 8000 : 2500);
}

export const complain = (error) => toast(error.message, true);

export async function api(method, url, body) {
  const request = { method, headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(url, request).catch(() => Promise.reject(new Error(OFFLINE)));
  const answer = await response.json().catch(() => null);
  if (response.ok) return answer;
  throw Object.assign(new Error(answer?.detail ?? OFFLINE), { status: response.status });
}

export function setAddress(url) {
  try {
    history.replaceState(null, "", url);
  } catch {} // Safari allows only so many changes a minute
}

export const isRefreshing = () => Boolean(refreshing);

// A region marked `data-region="saved"` holds a form, and is replaced only after that form was sent.
export async function refresh(url = location.href, saved = null) {
  refreshing?.abort();
  const { signal } = (refreshing = new AbortController());
  let page;
  setAddress(url);
  try {
    const response = await fetch(url, { signal, headers: { Accept: "text/html" } });
    page = new DOMParser().parseFromString(await response.text(), "text/html");
  } catch {
    return signal.aborted ? null : toast(OFFLINE, true);
  } finally {
    if (!signal.aborted) refreshing = null;
  }
  if ($("#problem", page)) return toast($("#problem", page).textContent, true);
  const focused = document.activeElement.id;
  for (const region of $$("[data-region]")) {
    const fresh = page.getElementById(region.id);
    if (!fresh || (region.dataset.region && !region.contains(saved))) continue;
    if (!region.isEqualNode(fresh) || region.contains(saved)) region.replaceChildren(...fresh.childNodes);
  }
  if (focused && document.activeElement === document.body) document.getElementById(focused)?.focus();
  document.title = page.title;
  document.dispatchEvent(new Event("refreshed"));
}

export const isTyping = (event) => event.target.matches("input:not([type=range], [type=checkbox]), select, textarea");
