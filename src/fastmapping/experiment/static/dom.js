// Text only ever enters the page as text nodes, so none of it is read as markup.
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function circle(colour, tag = "span") {
  const made = element(tag, { className: "circle", ariaLabel: colour.toLowerCase() });
  made.dataset.colour = colour;
  return Object.assign(made, tag === "button" ? { type: "button" } : { role: "img" });
}

export function button(label, properties = {}) {
  return element("button", { className: "jspsych-btn", type: "button", ...properties }, label);
}

export function announce(text) {
  document.getElementById("spoken").textContent = text;
}
