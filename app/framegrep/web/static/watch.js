// The watch page: the player's controls, boxes over the picture, and a transcript that follows along.

import { $, $$, complain, isTyping, sentence, setAddress, toast } from "./page.js";
import { Player } from "./player.js";

const STEP_SECONDS = 5;
const HANDS_OFF_MS = 4000; // after someone has scrolled the transcript themselves
const video = $("video");
const player = new Player(video, $("#player").dataset, (note) => ($("#player-note").textContent = sentence(note)));
let lines, newest, scrolled = -Infinity, dragging = false;

function readLines() {
  lines = $$("#lines [data-line]").map((row) => ({ row, ...JSON.parse(row.dataset.line) }));
  draw();
}

function clock(seconds) {
  const parts = [seconds / 3600, (seconds / 60) % 60, seconds % 60].map((part) => String(Math.floor(part)).padStart(2, "0"));
  return parts.join(":").replace(/^(00:)?0?/, "");
}

function cornersAt({ box, quad, path }, t) {
  if (path) {
    const next = path.findIndex((point) => point.t > t);
    const [a, b] = next < 0 ? [path.at(-1), path.at(-1)] : [path[Math.max(next - 1, 0)], path[next]];
    const share = a === b ? 0 : (t - a.t) / (b.t - a.t);
    box = a.box.map((edge, side) => edge + share * (b.box[side] - edge));
  }
  return quad && !path ? quad : [[box[0], box[1]], [box[2], box[1]], [box[2], box[3]], [box[0], box[3]]];
}

function outline(line, t) {
  const shape = document.createElementNS($("#boxes").namespaceURI, "polygon");
  shape.setAttribute("points", cornersAt(line, t).join(" "));
  shape.setAttribute("class", `${line.kind} ${$("mark", line.row) ? "hit" : ""}`);
  return shape;
}

function follow(t, shown) {
  for (const row of $$("#lines .now")) if (!shown.some((line) => line.row === row)) row.classList.remove("now");
  for (const line of shown) line.row.classList.add("now");
  const row = lines.findLast((line) => line.start <= t)?.row;
  if (!row || row === newest || performance.now() - scrolled < HANDS_OFF_MS) return;
  newest = row;
  $("#lines").scrollTop = row.offsetTop - $("#lines").clientHeight / 2;
}

function draw() {
  const t = player.time - player.offset;
  const shown = lines.filter((line) => line.start <= t && t < line.end && !line.hidden);
  $("#boxes").replaceChildren(...shown.filter((line) => line.box && video.readyState).map((line) => outline(line, t)));
  follow(t, shown);
  if (!dragging) $("#seek").value = player.time;
  $("#seek").ariaValueText = $("#now").textContent = clock($("#seek").value);
  $("#play").ariaLabel = video.paused ? "Play" : "Pause";
  $("#converted").ariaPressed = player.converted;
}

function drawEachFrame() {
  draw();
  video.requestVideoFrameCallback?.(drawEachFrame);
}

function rememberTime() {
  const url = new URL(location);
  url.searchParams.set("t", player.time.toFixed(3));
  setAddress(url);
}

function toHit(direction) {
  const times = $$("#marks .mark").map((mark) => +mark.dataset.t);
  const time = direction > 0 ? times.find((t) => t > player.time + 0.01) : times.findLast((t) => t < player.time - 1);
  if (times.length) player.seek(time ?? times.at(direction > 0 ? 0 : -1));
}

function edit(line) {
  const fields = $("#correction").elements;
  video.pause();
  $("#correction").dataset.send = `PATCH /api/lines/${line.id}`;
  $("#restore").dataset.send = `DELETE /api/lines/${line.id}/correction`;
  $("#restore button").hidden = !line.corrected;
  $("#editor .crop").hidden = !line.box;
  $("#editor img").src = line.box ? `/api/lines/${line.id}/crop` : "";
  [fields.text.value, fields.kind.value, fields.role.value] = [line.text, line.kind, line.role ?? ""];
  fields.hidden.checked = Boolean(line.hidden);
  $("#editor").showModal();
}

function flip(button) {
  button.ariaPressed = button.ariaPressed === "false";
  return button.ariaPressed === "true";
}

const buttons = {
  play: () => player.toggle(),
  "previous-hit": () => toHit(-1),
  "next-hit": () => toHit(1),
  converted: () => player.open(player.time, { converted: !player.converted }),
  boxed: () => flip($("#boxed")),
  mute: () => (video.muted = flip($("#mute"))),
  full: () => (document.fullscreenElement ? document.exitFullscreen() : $("#player").requestFullscreen()),
  copy() {
    rememberTime();
    if (!navigator.clipboard) return toast("The address bar now holds a link to this moment"); // on plain HTTP
    navigator.clipboard.writeText(location.href).then(() => toast("Link copied"), complain);
  },
};
const keys = {
  k: buttons.play,
  p: buttons["previous-hit"],
  n: buttons["next-hit"],
  b: buttons.boxed,
  m: buttons.mute,
  f: buttons.full,
  ArrowLeft: () => player.seek(Math.max(player.time - STEP_SECONDS, 0)),
  ArrowRight: () => player.seek(Math.min(player.time + STEP_SECONDS, player.length)),
};

for (const [id, action] of Object.entries(buttons)) $(`#${id}`).onclick = action;
for (const name of ["timeupdate", "play", "pause", "seeking", "loadstart"]) video.addEventListener(name, draw);
for (const name of ["pause", "seeked"]) video.addEventListener(name, rememberTime);
video.onclick = buttons.play;
$("#seek").oninput = ({ target }) => {
  dragging = true;
  player.converted ? draw() : player.seek(+target.value); // each preview costs the server seconds
};
$("#seek").onchange = ({ target }) => {
  dragging = false;
  player.seek(+target.value);
};
for (const name of ["wheel", "touchmove", "pointerdown", "keydown"]) {
  $("#lines").addEventListener(name, () => (scrolled = performance.now()), { passive: true });
}
$("#lines").onclick = (event) => {
  const line = lines.find(({ row }) => row.contains(event.target));
  if (event.target.matches(".edit")) return edit(line);
  if (!event.target.closest("a:first-child") || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  player.seek(line.start + player.offset, true);
};
document.addEventListener("keydown", (event) => {
  const action = event.key === " " && event.target === document.body ? buttons.play : keys[event.key];
  if (!action || isTyping(event) || event.ctrlKey || event.metaKey || event.altKey || $("dialog[open]")) return;
  event.preventDefault();
  action();
});
document.addEventListener("refreshed", readLines);

const asked = parseFloat(new URLSearchParams(location.search).get("t"));
player.open(asked || 0, { play: asked >= 0 });
readLines();
drawEachFrame();
