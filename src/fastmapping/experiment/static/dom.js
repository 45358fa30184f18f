import { PALETTE } from "./palette.js"; // The server writes it from the study's stimuli.

const FLASH_MS = 4000;
let flashEnd;

// An error whose message tells the participant what to do.
export class Refusal extends Error {}

// Text only ever enters the page as text nodes, so none of it is read as markup.
export function element(tag, { role, label, ...properties } = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  if (role) made.setAttribute("role", role);
  if (label) made.setAttribute("aria-label", label);
  made.append(...children);
  return made;
}

export function circle(colour, tag = "span") {
  const kind = tag === "button" ? { type: "button" } : { role: "img" };
  const made = element(tag, { className: "circle", label: colour.toLowerCase(), ...kind });
  const { shade, ink, shape } = PALETTE.get(colour);
  Object.assign(made.dataset, { colour, shape });
  made.style.setProperty("--shade", shade);
  made.style.setProperty("--ink", ink);
  return made;
}

export function button(label, properties = {}) {
  return element("button", { className: "jspsych-btn", type: "button", ...properties }, label);
}

export function announce(text) {
  document.getElementById("spoken").textContent = text;
}

// It floats above the page, so that nothing moves.
export function banner(text) {
  clearTimeout(flashEnd);
  document.getElementById("trouble").textContent = text;
}

export function flash(text) {
  banner(text);
  flashEnd = setTimeout(banner, FLASH_MS, "");
}
