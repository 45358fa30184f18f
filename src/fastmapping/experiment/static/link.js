// What the link says: the experiment, and who is here.
import { Refusal } from "./dom.js";

const ID = /^[A-Za-z0-9][\w.@+-]{0,99}$/;
// Names are compared in lower case, with letters and digits only. The first that is filled counts.
const ID_NAMES = ["prolificpid", "prolificid", "workerid", "participant", "participantid", "pid"];
// Any other parameter may be an id under a name that we do not know.
const NO_ID = /^(experiment|guest|utm.*|fbclid|gclid)$/;
// Mail programs and recruitment sites join parameters with "&amp;", a second "?" or an escape.
const JOINT = /(?:[?&#;]|%26|%3F)(?:amp(?:;|%3B))*([\w-]+)(?:=|%3D)/gi;
const WRITE = "Please write to the researchers.";

export class Link {
  constructor(address) {
    this.address = address;
    this.query = new URLSearchParams((address.search + address.hash).replace(JOINT, "&$1=").split("#")[0]);
    this.pairs = [...this.query].map(([name, value]) => ({
      spelt: name,
      name: name.toLowerCase().replace(/[^a-z0-9]/g, ""),
      value: value.trim().replace(/ /g, "+"), // a link's plain + arrives as a space
    }));
  }

  all(name) {
    return this.pairs.filter((pair) => pair.name === name && pair.value).map((pair) => pair.value);
  }

  // A site may append a parameter that the link already has as an unfilled placeholder.
  valid(name) {
    return this.all(name).find((value) => ID.test(value)) ?? "";
  }

  with(name, value) {
    const query = new URLSearchParams(this.query);
    query.set(name, value);
    return `${this.address.pathname}?${query}`;
  }

  experiment() {
    const [value] = this.all("experiment");
    if (!value?.includes("=")) return value;
    throw new Refusal(`This link lacks an "&" after its experiment, so we could not tell who took part. ${WRITE}`);
  }

  // The recruitment id, or null for a guest.
  participant() {
    if (!this.pairs.some(({ name }) => ID_NAMES.includes(name))) {
      const unknown = this.pairs.find(({ name }) => !NO_ID.test(name));
      if (!unknown) return null;
      throw new Refusal(
        `This link has "${unknown.spelt}" but no participant id, so we could not tell who took part. ` +
          `The id must be named PROLIFIC_PID or participant. ${WRITE}`,
      );
    }
    const name = ID_NAMES.find((each) => this.all(each).length);
    const ids = new Set(this.all(name).filter((value) => ID.test(value)).map((id) => id.toLowerCase()));
    if (ids.size > 1) throw new Refusal(`This link has two different participant ids. ${WRITE}`);
    if (!ids.size) throw new Refusal(`The participant id in this link is not valid. ${WRITE}`);
    return this.valid(name);
  }

  isFromProlific() {
    const has = (name) => Boolean(this.valid(name));
    return has("prolificpid") || has("prolificid") || (has("studyid") && has("sessionid"));
  }
}
