// Every request may be repeated, so each is sent until the server answers it.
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

  async send(method, path, content) {
    const trouble = document.getElementById("trouble");
    let reply;
    while (!(reply = await this.tryOnce(method, path, content))) {
      trouble.textContent = "The study cannot be reached. Please wait: we keep trying.";
      await new Promise((resume) => setTimeout(resume, PAUSE_MS * (1 + Math.random())));
    }
    trouble.textContent = "";
    if (reply.status === NOT_THE_CURRENT_PAGE) return this.currentPage(); // another tab went on
    if (reply.status !== 200) throw new Error(reply.content.detail);
    return reply.content;
  }

  async tryOnce(method, path, content) {
    try {
      const { headers } = this;
      const signal = AbortSignal.timeout(PATIENCE_MS);
      const reply = await fetch(path, { method, headers, signal, body: JSON.stringify(content) });
      if (reply.status >= 500 || reply.status === TOO_MANY) return null;
      return { status: reply.status, content: await reply.json() };
    } catch {
      return null;
    }
  }
}
