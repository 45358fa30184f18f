// What the browser keeps for one participant in one experiment, so that a reload resumes.
import { Refusal } from "./dom.js";

export class Memory {
  // `storage` is "localStorage", which all tabs share, or "sessionStorage", which is this tab's.
  constructor(storage, ...owner) {
    this.prefix = ["fastmapping", location.pathname, ...owner, ""].join(" ");
    try {
      this.storage = window[storage];
      this.storage.setItem(this.prefix, "");
      this.storage.removeItem(this.prefix);
    } catch {
      throw new Refusal(
        "This browser does not let the study keep your place, because its storage is blocked or full. " +
          "Please allow cookies and site data for this site and reload, or open the link in another browser.",
      );
    }
  }

  get(name) {
    return JSON.parse(this.storage.getItem(this.prefix + name));
  }

  set(name, value) {
    if (value === null) this.storage.removeItem(this.prefix + name);
    else this.storage.setItem(this.prefix + name, JSON.stringify(value));
    return value;
  }

  clear() {
    for (const key of Object.keys(this.storage)) if (key.startsWith(this.prefix)) this.storage.removeItem(key);
  }
}

// An answer that is not sent yet. Each tab has its own, and a new tab starts from the shared one.
export class Drafts {
  constructor(shared, tab) {
    Object.assign(this, { shared, tab });
  }

  open(step) {
    for (const [memory, name] of [[this.shared, "draft"], [this.tab, "own draft"]]) {
      if (step === null || memory.get(name)?.step < step) memory.set(name, null);
    }
    this.step = step;
    this.last = [this.tab.get("own draft"), this.shared.get("draft")].find((each) => each?.step === step) ?? null;
    return this.last;
  }

  // The shared draft is replaced only by a tab that has seen it.
  save(given) {
    const shared = this.shared.get("draft");
    const hasSeen = !shared || shared.step < this.step || JSON.stringify(shared) === JSON.stringify(this.last);
    this.last = this.tab.set("own draft", { ...given, step: this.step });
    if (hasSeen) this.shared.set("draft", this.last);
  }
}

export function randomHex(bytes) {
  const drawn = crypto.getRandomValues(new Uint8Array(bytes));
  return Array.from(drawn, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
