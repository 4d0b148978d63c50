// Plays a video's own file or, where the browser cannot, one converted preview after another.
// Times are on the clock of the file as a player sees it.

const LEAD_SECONDS = 2; // a preview starts this long before the moment asked for
const FIRST_FRAME_MS = 2000; // to wait for a browser to show one
const INSIDE_FRAME = 0.002; // times are rounded, and must not fall on the frame before

export class Player {
  #previewStart = null; // in seconds from the first frame, while previews are played
  #wanted = null; // the time to go to once the file has opened
  #resume = false;
  #shift = null; // how far the browser's clock is ahead of ours

  constructor(video, { api, offset, length, preview }, say) {
    Object.assign(this, { video, api, say, offset: +offset, length: +length, previewSeconds: +preview });
    video.addEventListener("loadedmetadata", () => this.#opened());
    this.#measureShift();
    video.addEventListener("error", () => this.#failed());
    video.addEventListener("ended", () => this.#ended());
  }

  get converted() {
    return this.#previewStart !== null;
  }

  get time() {
    return this.#wanted ?? this.#zero + this.video.currentTime;
  }

  get #zero() {
    return this.converted ? this.offset + this.#previewStart : -this.#shift;
  }

  open(time, { converted = false, play = !this.video.paused, lead = LEAD_SECONDS } = {}) {
    this.#wanted = Math.max(0, Math.min(time, this.length - 0.05));
    this.#resume = play;
    this.#previewStart = converted ? Math.max(0, Math.floor(this.#wanted - this.offset - lead + INSIDE_FRAME)) : null;
    this.video.src = converted ? this.#preview(this.#previewStart) : `${this.api}/media`;
    this.say(converted ? "Making a preview…" : "");
  }

  seek(time, play = false) {
    const within = time - this.#zero;
    const outside = (within < 0 && this.#previewStart > 0) || within >= this.previewSeconds;
    if (this.converted && outside) return this.open(time, { converted: true, play: play || this.#playing });
    if (this.#wanted !== null) {
      this.#wanted = time;
      this.#resume ||= play;
      return;
    }
    this.video.currentTime = Math.max(0, within) + INSIDE_FRAME;
    if (play) this.#play();
  }

  toggle() {
    this.video.paused ? this.#play() : this.video.pause();
  }

  get #playing() {
    return this.#wanted === null ? !this.video.paused : this.#resume;
  }

  #preview(start) {
    return `${this.api}/preview?start=${start}`;
  }

  get #next() {
    const start = this.#previewStart + this.previewSeconds;
    return this.converted && this.offset + start < this.length - 0.1 ? start : null;
  }

  #play() {
    this.video.play().catch(() => {}); // a browser may want a click first
  }

  // If a file's timestamps start late, some browsers count from 0 and some do not. The first frame tells.
  #measureShift() {
    const settle = (shift) => {
      if (this.#shift !== null || this.converted) return;
      this.#shift = shift;
      if (this.video.readyState) this.#opened();
    };
    this.video.requestVideoFrameCallback?.((_, frame) => settle(frame.mediaTime - this.offset));
    this.video.addEventListener("loadeddata", () => requestAnimationFrame(() => setTimeout(settle, FIRST_FRAME_MS, 0)));
  }

  #opened() {
    if (!this.video.videoWidth) return this.#failed(); // it knows only the sound's codec
    if (this.#shift === null && !this.converted) return;
    const endIsOutOfReach = this.#zero + this.video.duration < this.length - 1;
    if (endIsOutOfReach && !this.converted) return this.#failed();
    const time = this.time;
    this.#wanted = null;
    this.say("");
    this.seek(time, this.#resume);
    if (this.#next) fetch(this.#preview(this.#next)).then((response) => response.blob(), () => {});
  }

  async #failed() {
    if (!this.converted) return this.open(this.time, { converted: true, play: this.#playing });
    const answer = await fetch(this.video.src).then((response) => response.json()).catch(() => null);
    this.say(answer?.detail ?? "This part cannot be played");
  }

  #ended() {
    if (this.#next) this.open(this.offset + this.#next, { converted: true, play: true, lead: 0 });
  }
}
