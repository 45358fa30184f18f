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
      notice: { type: ParameterType.STRING, default: "" },
      draft: { type: ParameterType.OBJECT, default: null },
      on_draft: { type: ParameterType.FUNCTION, default: () => {} },
    },
    data: { answer: { type: ParameterType.OBJECT }, rt: { type: ParameterType.INT } },
  };

  constructor(jsPsych) {
    this.jsPsych = jsPsych;
  }

  trial(display, { page, notice, draft, on_draft }) {
    const began = performance.now();
    let isDeaf = true;
    const form = element("form", { autocomplete: "off", onsubmit: (event) => event.preventDefault() });
    const given = () => ({
      circles: editors.map((editor) => editor.circles),
      fields: Object.fromEntries([...new FormData(form)].map(([n, text]) => [n, wellFormed(text)])),
    });
    const refresh = () => {
      const lacking = whatIsLacking(editors, form, page.max_text);
      if (reason.textContent !== lacking) reason.textContent = lacking;
      for (const each of buttons) each.disabled = isDeaf || Boolean(lacking);
    };
    const changed = () => {
      refresh();
      on_draft(given());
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
    const reason = element("span", { className: "reason", role: "status" });
    const title = element("h1", { tabIndex: -1 }, page.title);
    const asked = page.asked.map((row, n) => element("div", { className: "asked" }, command(row), editors[n].element));
    const shown = element("ul", { className: page.shown.length > 7 ? "shown many" : "shown" }, ...page.shown.map(shownRow));
    const more = element("span", { className: "more" }, "Scroll for more examples");
    const answer = element(
      "div",
      { className: asked.length === 1 ? "answer single" : "answer" },
      more,
      ...asked,
      element("div", { className: "buttons" }, reason, ...buttons),
    );
    // On a small screen the answer covers the last study items.
    const hint = () => {
      more.hidden = !page.shown.length || shown.getBoundingClientRect().bottom <= answer.getBoundingClientRect().top + 1;
    };
    window.onscroll = window.onresize = hint;
    form.oninput = changed;
    form.append(
      notice && element("p", { className: "notice", role: "alert" }, notice),
      title,
      ...page.text.map((paragraph) => element("p", {}, paragraph)),
      shown,
      ...page.questions.map((each) => question(each, draft?.fields[each.name])),
      page.code && element("p", { className: "code" }, page.code),
      answer,
    );
    display.append(form);
    refresh();
    this.jsPsych.pluginAPI.setTimeout(() => {
      isDeaf = false;
      refresh();
    }, DEAF_MS);
    title.focus({ preventScroll: true });
    scrollTo(0, 0);
    hint();
  }
}

// Why the page cannot be sent yet, or "".
function whatIsLacking(editors, form, maxText) {
  const boxes = editors.filter((editor) => !editor.circles.length).length;
  const questions = form.querySelectorAll("fieldset:invalid").length;
  const longest = Math.max(0, ...[...form.querySelectorAll("textarea")].map((area) => area.value.length));
  if (longest > maxText) return `The comment has ${longest} characters, and may have ${maxText}.`;
  if (boxes && editors.length === 1) return "The box needs at least one circle.";
  if (boxes) return boxes === 1 ? "One box still needs a circle." : `${boxes} boxes still need a circle.`;
  if (questions) return questions === 1 ? "One question still needs an answer." : `${questions} questions still need an answer.`;
  return "";
}

// Half an emoji, which pasted text can hold, would be refused.
function wellFormed(text) {
  return text.replace(/\p{Surrogate}/gu, "\uFFFD");
}

function command({ instruction }) {
  return element("span", { className: "command", translate: false }, instruction.join(" "));
}

function shownRow(row) {
  const covered = element("span", { className: "covered", role: "img", label: "covered" }, "?");
  const output = row.circles?.map((colour) => circle(colour)) ?? [covered];
  return element("li", {}, command(row), element("span", { className: "circles" }, ...output));
}

function question({ name, text, options }, earlier) {
  if (!options.length) {
    const area = element("textarea", { name, rows: 4, value: earlier ?? "" });
    return element("label", { className: "question" }, text, area);
  }
  const choices = options.map((value) => {
    const properties = { type: "radio", name, value, required: true, checked: value === earlier };
    return element("label", {}, element("input", properties), ` ${value}`);
  });
  return element("fieldset", { className: "question" }, element("legend", {}, text), ...choices);
}
