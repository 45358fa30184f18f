// Every request may be repeated, so each is sent until the server answers it.
import { Refusal, banner } from "./dom.js";

const SILENCE_MS = 300; // a quicker reply needs no word
const PATIENCE_MS = 20000;
const PAUSE_MS = 1000;
const TOO_MANY = 429;
const NOT_THE_CURRENT_PAGE = 412;

export class Connection {
  constructor(secret) {
    this.headers = { "X-Participant-Secret": secret, "Content-Type": "application/json" };
  }

  currentPage() {
    return this.send("GET", "api/page");
  }

  enrol(who) {
    return this.send("PUT", "api/participant", who);
  }

  give(step, answer) {
    return this.send("PUT", `api/answers/${step}`, answer);
  }

  // Returns null where the page that was answered is no longer the current one.
  async send(method, path, content) {
    const slow = setTimeout(banner, SILENCE_MS, content ? "Saving…" : "Loading…");
    let reply;
    while (!(reply = await this.tryOnce(method, path, content))) {
      clearTimeout(slow);
      banner("The study cannot be reached. Please wait: we keep trying.");
      await new Promise((resume) => setTimeout(resume, PAUSE_MS * (1 + Math.random())));
    }
    clearTimeout(slow);
    banner("");
    if (reply.status === NOT_THE_CURRENT_PAGE) return null;
    if (reply.status !== 200) throw new Refusal(reply.content.detail);
    return reply.content;
  }

  async tryOnce(method, path, content) {
    const patience = new AbortController(); // Safari before 16 lacks AbortSignal.timeout
    const timer = setTimeout(() => patience.abort(), PATIENCE_MS);
    const request = { method, headers: this.headers, signal: patience.signal, body: JSON.stringify(content) };
    try {
      const reply = await fetch(path, request);
      if (reply.status >= 500 || reply.status === TOO_MANY) return null;
      return { status: reply.status, content: await reply.json() };
    } catch {
      return null;
    } finally {
      clearTimeout(timer);
    }
  }
}
