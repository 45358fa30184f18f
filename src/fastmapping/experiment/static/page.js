// The jsPsych plugin that shows one of the server's pages and returns the answer to it.
import { button, circle, element } from "./dom.js";
import { Editor } from "./editor.js";

const { ParameterType } = jsPsychModule;
const DEAF_MS = 250; // so that a double click cannot answer the next page too

export class PagePlugin {
  static info = {
    name: "fastmapping-page",
    version: "1.0.0",
    parameters: {
      page: { type: ParameterType.OBJECT, default: undefined },
      draft: { type: ParameterType.OBJECT, default: null },
      on_draft: { type: ParameterType.FUNCTION, default: () => {} },
    },
    data: { answer: { type: ParameterType.OBJECT }, rt: { type: ParameterType.INT } },
  };

  constructor(jsPsych) {
    this.jsPsych = jsPsych;
  }

  trial(display, { page, draft, on_draft }) {
    const began = performance.now();
    const form = element("form", { onsubmit: (event) => event.preventDefault() });
    const given = () => ({
      circles: editors.map((editor) => editor.circles),
      fields: Object.fromEntries([...new FormData(form)].map(([n, text]) => [n, wellFormed(text)])),
    });
    const refresh = () => {
      const isWhole = editors.every((editor) => editor.circles.length) && form.checkValidity();
      const isDeaf = performance.now() - began < DEAF_MS;
      for (const each of buttons) each.disabled = isDeaf || !isWhole;
    };
    const changed = () => {
      on_draft(given());
      refresh();
    };
    const finish = (label) => {
      const rt = Math.round(performance.now() - began);
      this.jsPsych.finishTrial({ answer: { button: label, ...given() }, rt });
    };
    const editors = page.asked.map(({ instruction, circles }, n) => {
      const name = instruction.join(" ") || "the practice";
      return new Editor(name, page.pool, draft?.circles[n] ?? circles, page.max_circles, changed);
    });
    const buttons = page.buttons.map((label) => button(label, { onclick: () => finish(label) }));
    const title = element("h1", { tabIndex: -1 }, page.title);
    const asked = page.asked.map((row, n) => element("div", { className: "asked" }, command(row), editors[n].element));
    form.oninput = changed;
    form.append(
      title,
      ...page.text.map((paragraph) => element("p", {}, paragraph)),
      element("ul", { className: page.shown.length > 7 ? "shown many" : "shown" }, ...page.shown.map(shownRow)),
      ...page.questions.map((each) => question(each, draft?.fields[each.name], page.max_text)),
      page.code && element("p", { className: "code" }, page.code),
      element(
        "div",
        { className: asked.length === 1 ? "answer single" : "answer" },
        ...asked,
        element("div", { className: "buttons" }, ...buttons),
      ),
    );
    display.append(form);
    refresh();
    this.jsPsych.pluginAPI.setTimeout(refresh, DEAF_MS + 10);
    title.focus({ preventScroll: true });
    scrollTo(0, 0);
  }
}

// Half an emoji, which a length limit can leave, would be refused.
function wellFormed(text) {
  return text.replace(/\p{Surrogate}/gu, "\uFFFD");
}

function command({ instruction }) {
  return element("span", { className: "command", translate: false }, instruction.join(" "));
}

function shownRow(row) {
  const covered = element("span", { className: "covered", role: "img", ariaLabel: "covered" }, "?");
  const output = row.circles?.map((colour) => circle(colour)) ?? [covered];
  return element("li", {}, command(row), element("span", { className: "circles" }, ...output));
}

function question({ name, text, options }, earlier, maxLength) {
  if (!options.length) {
    const area = element("textarea", { name, maxLength, rows: 4, value: earlier ?? "" });
    return element("label", { className: "question" }, text, area);
  }
  const choices = options.map((value) => {
    const properties = { type: "radio", name, value, required: true, checked: value === earlier };
    return element("label", {}, element("input", properties), ` ${value}`);
  });
  return element("fieldset", { className: "question" }, element("legend", {}, text), ...choices);
}
