// What every page does: forms that send to the API, searching as you type, and keeping up with jobs.

import { $, $$, api, complain, isRefreshing, isTyping, refresh, toast } from "./page.js";

const TYPING_MS = 90; // of quiet before a search, unless `data-live` gives another time
const POLL_MS = 1500;
let typingTimer;

function pairsOf(fieldset) {
  const pairs = $$("div", fieldset).map((row) => {
    const [key, value] = [...row.children].map((field) => field.value);
    try {
      return [key.trim(), "json" in row.dataset ? JSON.parse(value) : value];
    } catch {
      return [key.trim(), value];
    }
  });
  return Object.fromEntries(pairs.filter(([key]) => key));
}

export function valuesOf(form) {
  const read = { checkbox: (box) => box.checked, fieldset: pairsOf, "select-one": (menu) => menu.value || null };
  const fields = [...form.elements].filter((field) => field.name);
  return Object.fromEntries(fields.map((field) => [field.name, field.type in read ? read[field.type](field) : field.value]));
}

function confirmed(question, answer) {
  const dialog = $("#confirm");
  $("#question").textContent = question;
  $(".danger", dialog).textContent = answer;
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue === "yes")));
}

// `data-send="METHOD URL"`. A URL with {chosen} in it is sent once for each ticked row.
async function send(form) {
  const { send: target, confirm, done, then } = form.dataset;
  if (form.ariaBusy || (confirm && !(await confirmed(confirm, $("button", form).textContent)))) return;
  const [method, url] = target.split(" ");
  const ids = url.includes("{chosen}") ? $$("[name=chosen]:checked").map((box) => box.value) : [""];
  form.ariaBusy = "true";
  try {
    for (const id of ids) await api(method, url.replace("{chosen}", id), valuesOf(form));
    if (then !== undefined) return then ? location.assign(then) : location.reload();
    form.closest("dialog")?.close();
    form.ariaBusy = null;
    await refresh(location.href, form);
    if (done) toast(done);
  } catch (error) {
    complain(error);
  } finally {
    form.ariaBusy = null;
  }
}

function search(form) {
  clearTimeout(typingTimer);
  // A browser opens few connections, and thumbnails of the last results must not hold them all.
  for (const image of $$(".thumb img")) if (!image.complete) image.removeAttribute("src");
  const url = new URL(location.pathname, location);
  url.search = new URLSearchParams([...new FormData(form)].filter(([, value]) => value));
  refresh(url);
}

function typed(event) {
  if (event.target.matches("[data-all]")) for (const box of $$("[name=chosen]")) box.checked = event.target.checked;
  const form = event.target.closest("[data-live]");
  if (!form || event.isComposing) return;
  clearTimeout(typingTimer);
  typingTimer = setTimeout(search, +form.dataset.live || TYPING_MS, form);
}

async function poll() {
  const marker = $("[data-poll]");
  if (marker && !document.hidden && !isRefreshing() && !$("[name=chosen]:checked, dialog[open]")) {
    await refresh();
    if (marker.dataset.poll === "reload" && !$("[data-poll]")) location.reload();
  }
  setTimeout(poll, POLL_MS);
}

// "/" goes to the search box, and the arrow keys step from there through the hits.
function pressed(event) {
  const box = $("[type=search]");
  if (event.key === "/" && box && !isTyping(event)) {
    event.preventDefault();
    box.focus();
    return box.select();
  }
  const stops = [box, ...$$("a.hit")];
  const at = stops.indexOf(event.target);
  const next = at >= 0 && !event.isComposing && stops[at + { ArrowDown: 1, ArrowUp: -1 }[event.key]];
  if (next) {
    event.preventDefault();
    next.focus();
  }
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  const action = "send" in form.dataset ? send : "live" in form.dataset ? search : null;
  if (action) {
    event.preventDefault();
    action(form);
  }
});
document.addEventListener("click", ({ target }) => {
  if (target.ariaExpanded) target.ariaExpanded = String(target.ariaExpanded === "false");
});
document.addEventListener("error", ({ target }) => target.matches?.(".thumb img") && (target.hidden = true), true);
document.addEventListener("input", typed);
document.addEventListener("compositionend", typed);
document.addEventListener("keydown", pressed);
$("[type=search][autofocus]")?.setSelectionRange(-1, -1); // typing goes on from the end
setTimeout(poll, POLL_MS);
