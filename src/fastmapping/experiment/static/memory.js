// What the browser keeps for one participant in one experiment, so that a reload resumes.
export class Memory {
  constructor(experiment, participant) {
    this.prefix = `fastmapping ${location.pathname} ${experiment} ${participant.toLowerCase()} `;
  }

  get(name) {
    return JSON.parse(localStorage.getItem(this.prefix + name));
  }

  set(name, value) {
    localStorage.setItem(this.prefix + name, JSON.stringify(value));
    return value;
  }
}

export function randomHex(bytes) {
  const drawn = crypto.getRandomValues(new Uint8Array(bytes));
  return Array.from(drawn, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
