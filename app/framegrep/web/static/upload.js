// The upload page: sends files a few at a time, and follows each through the queue.

import { $, api, complain, sentence } from "./page.js";

const AT_ONCE = 2;
const WATCHED = 8; // the rest are further back in the queue
const POLL_MS = 700;
const LABELS = {
  waiting: "Waiting",
  uploading: "Uploading",
  queued: "Queued",
  reading: "Reading",
  done: "Ready",
  failed: "Failed",
  cancelled: "Cancelled",
};
const uploads = [];
const inState = (...states) => uploads.filter((upload) => states.includes(upload.state));

class Upload {
  constructor(file) {
    this.file = file;
    this.form = new FormData($("#options"));
    this.row = $("#upload").content.firstElementChild.cloneNode(true);
    $("a", this.row).textContent = file.name;
    $("button", this.row).ariaLabel = `Cancel ${file.name}`;
    $("button", this.row).onclick = () => this.cancel();
    $("#uploads").append(this.row);
    const { limit, refusal } = $("#files").dataset;
    file.size > +limit ? this.show("failed", 0, refusal) : this.show("waiting");
  }

  show(state, share = 0, remark = "") {
    const active = !["done", "failed", "cancelled"].includes(state);
    const badge = $(".badge", this.row);
    if (state !== this.state) Object.assign(badge, { className: `badge ${state}`, textContent: LABELS[state] });
    this.state = state;
    Object.assign($("progress", this.row), { value: share, hidden: !active });
    $("button", this.row).hidden = !active;
    $("small", this.row).textContent = sentence(remark);
  }

  send() {
    const request = (this.request = new XMLHttpRequest()); // fetch tells nothing of an upload's progress
    this.form.append("file", this.file);
    request.open("POST", "/api/videos");
    request.responseType = "json";
    request.upload.onprogress = ({ loaded, total }) => this.show("uploading", loaded / total);
    request.onload = () => {
      if (request.status < 300) return this.arrived(request.response);
      this.show("failed", 0, request.response?.detail ?? `The server answered ${request.status}`);
    };
    request.onerror = () => this.show("failed", 0, "It could not be sent. Is it a folder, or has the server stopped?");
    request.onabort = () => this.show("cancelled");
    request.onloadend = sendMore;
    this.show("uploading");
    request.send(this.form);
  }

  arrived(video) {
    $("a", this.row).href = `/videos/${video.id}`;
    this.remark = video.duplicate ? `Already in the library, as ${video.title || video.path.split("/").pop()}` : "";
    return this.follow(video.job);
  }

  async follow(job) {
    this.job = job;
    if (job.state === "done") this.remark ||= outcome(await api("GET", `/api/videos/${job.video_id}`));
    this.show(job.state, job.progress, job.error || this.remark);
  }

  cancel() {
    if (this.job) api("POST", `/api/jobs/${this.job.id}/cancel`).then((job) => this.follow(job), complain);
    else this.request ? this.request.abort() : this.show("cancelled");
  }
}

function outcome({ lines, unread }) {
  const found = `${lines.toLocaleString()} line${lines === 1 ? "" : "s"} found`;
  return unread.length ? `${found}; some of the video could not be read` : found;
}

function sendMore() {
  for (const upload of inState("waiting").slice(0, AT_ONCE - inState("uploading").length)) upload.send();
}

function add(files) {
  uploads.push(...[...files].map((file) => new Upload(file)));
  sendMore();
}

async function poll() {
  const active = inState("queued", "reading").sort((a, b) => a.file.size - b.file.size); // as the queue takes them
  for (const upload of active.slice(0, WATCHED)) {
    try {
      await upload.follow(await api("GET", `/api/jobs/${upload.job.id}`));
    } catch (error) {
      if (error.status === 404) upload.show("cancelled", 0, "It was removed, or queued anew");
    }
  }
  setTimeout(poll, POLL_MS);
}

$("#files").onchange = ({ target }) => {
  add(target.files);
  target.value = "";
};
for (const name of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(name, (event) => {
    event.preventDefault();
    $("#drop").classList.toggle("over", name === "dragover");
    if (name === "drop") add(event.dataTransfer.files);
  });
}
addEventListener("beforeunload", (event) => inState("waiting", "uploading").length && event.preventDefault());
poll();
