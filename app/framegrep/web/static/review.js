// The review page: steps through doubtful lines from the keyboard.

import { valuesOf } from "./forms.js";
import { $, $$, api, complain } from "./page.js";

const forms = $$(".doubt");
const button = (form, action) => $(`[value=${action}]`, form);
const settled = []; // the latest last
let pending = Promise.resolve();

function visit(form) {
  if (!form) return $("#onward")?.focus();
  form.elements.text.focus({ preventScroll: true });
  form.scrollIntoView({ block: "nearest" });
}

async function settle(form, action) {
  const url = `/api/lines/${form.dataset.line}`;
  if (action === "undo") await api("DELETE", `${url}/correction`).then(() => form.reset());
  else await api("PATCH", url, action === "hide" ? { hidden: true } : { ...valuesOf(form), hidden: false });
  $("output", form).textContent = { save: "Saved", hide: "Hidden", undo: "" }[action];
  button(form, "undo").hidden = !form.classList.toggle("settled", action !== "undo");
  if (action !== "undo") settled.push(form);
}

// The cursor moves on at once, so that fast typing lands in the next line.
function act(form, action) {
  visit(action === "undo" ? form : forms[forms.indexOf(form) + 1]);
  pending = pending.then(() => settle(form, action)).catch(complain);
}

async function undoLast() {
  await pending;
  const form = settled.findLast((each) => each.matches(".settled"));
  if (form) act(form, "undo");
}

// Settled lines have left the list, so only the skipped ones are counted.
async function onward() {
  await pending;
  const url = new URL(location);
  url.searchParams.set("skip", +url.searchParams.get("skip") + $$(".doubt:not(.settled)").length);
  location.assign(url);
}

document.addEventListener("keydown", (event) => {
  const form = event.target.closest(".doubt");
  const step = event.target.matches("[name=text], #onward") && { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (event.isComposing) return;
  if (event.altKey && event.code === "KeyZ") undoLast();
  else if (event.altKey && event.code === "KeyH" && form) act(form, "hide");
  else if (step) visit(forms[Math.max((form ? forms.indexOf(form) : forms.length) + step, 0)]);
  else return;
  event.preventDefault();
});
for (const form of forms) {
  form.onsubmit = (event) => {
    event.preventDefault();
    act(form, event.submitter.value);
  };
}
$("#onward")?.addEventListener("click", onward);
visit(forms[0]);
