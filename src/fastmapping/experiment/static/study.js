// Runs the server's pages as a jsPsych timeline until the last.
import { Connection } from "./connection.js";
import { Refusal, announce, element } from "./dom.js";
import { Link } from "./link.js";
import { PagePlugin } from "./page.js";
import { arrive, guardAgainstBack } from "./visitor.js";

const EXPERIMENTS = { 1: "learning commands", 2: "short rounds of guesses", 3: "free form" };
const PROLIFIC = "https://app.prolific.com/submissions/complete?cc=";
const RETURN_MS = 4000; // long enough to see that the answers are saved
const display = document.getElementById("study");

// jsPsych needs it, and Safari has it only from 15.4.
Object.hasOwn ??= (object, name) => Object.prototype.hasOwnProperty.call(object, name);

function say(...content) {
  const sheet = element("div", { className: "jspsych-content", role: "alert" });
  sheet.append(...content.map((each) => element("p", {}, each)));
  display.className = "jspsych-display-element";
  display.replaceChildren(sheet);
}

function offerShapes(memory) {
  const shapes = document.getElementById("shapes");
  shapes.checked = Boolean(memory.get("shapes"));
  shapes.onchange = () => document.body.classList.toggle("shapes", memory.set("shapes", shapes.checked));
  shapes.onchange();
  return shapes;
}

function answeredElsewhere({ fields }) {
  const typed = fields.comments?.trim() ? ` You wrote here: ${fields.comments}` : "";
  return `That page was already answered in another tab. The first answer counts, and the one from this tab was not saved.${typed}`;
}

async function run(link, experiment) {
  const { id, secret, memory, drafts } = arrive(link, experiment);
  const withdrawal = `To have your answers deleted, write to the researchers and give them your participant id: ${id}`;
  const server = new Connection(secret);
  const shapes = offerShapes(memory);
  let place = await server.currentPage();
  let notice = "";

  const returnAddress = () => (place.page.code && link.isFromProlific() ? PROLIFIC + encodeURIComponent(place.page.code) : "");

  // Stays on the server's current page, and says why.
  function catchUp(why) {
    notice = why;
    return server.currentPage();
  }

  async function consent(hasAgreed) {
    if (!hasAgreed) {
      const now = await catchUp(`You already agreed in another tab, so your answers are stored. You may stop at any time. ${withdrawal}`);
      return now.step === null ? null : now;
    }
    const enrolled = await server.enrol({
      experiment,
      participant: id,
      // A browser that a program drives says so, and its responses are never taken for a person's.
      simulated: Boolean(navigator.webdriver),
      study_id: link.valid("studyid"),
      session_id: link.valid("sessionid"),
      consent_hash: place.consent_hash,
    });
    return enrolled ?? catchUp("The consent text has changed. Please read it again.");
  }

  async function store({ answer, rt }) {
    notice = "";
    if (place.step === null) place = await consent(answer.button === place.page.buttons[1]);
    else {
      const next = await server.give(place.step, { ...answer, shapes: shapes.checked, milliseconds: rt });
      place = next ?? (await catchUp(answeredElsewhere(answer)));
    }
    announce("");
    // Only on finishing, so that someone who comes back for their code can read it.
    if (place && returnAddress() && !notice) setTimeout(() => location.assign(returnAddress()), RETURN_MS);
  }

  function lastWords() {
    const back = element("a", { className: "jspsych-btn", href: returnAddress() }, "Return to Prolific");
    return [...(returnAddress() ? [back] : []), withdrawal].map((each) => element("p", {}, each));
  }

  const trial = {
    type: PagePlugin,
    page: () => place.page,
    notice: () => notice,
    draft: () => drafts.open(place.step),
    on_draft: (given) => drafts.save(given),
    on_load: () => place.page.code && display.querySelector(".code").after(...lastWords()),
    on_finish: store,
  };
  display.replaceChildren();
  const jsPsych = initJsPsych({ display_element: display, use_webaudio: false });
  await jsPsych.run([{ timeline: [trial], loop_function: () => place !== null }]);
  say(
    "You did not agree, so this visit has stored no answers. You may close this page.",
    ...(link.participant() ? [`If you agreed earlier in another browser, what you gave there is still stored. ${withdrawal}`] : []),
  );
}

async function start() {
  const link = new Link(location);
  const experiment = link.experiment();
  if (link.all("assignmentid").includes("ASSIGNMENT_ID_NOT_AVAILABLE")) {
    return say("This is a preview. Please accept the task to begin.");
  }
  if (Object.hasOwn(EXPERIMENTS, experiment)) return run(link, Number(experiment));
  const links = Object.entries(EXPERIMENTS).map(([number, name]) =>
    element("a", { href: link.with("experiment", number) }, `Experiment ${number}: ${name}`),
  );
  say("This link names no experiment. Please choose one.", ...links);
}

guardAgainstBack();
start().catch((error) => {
  if (error instanceof Refusal) return say(error.message);
  console.error(error);
  say("The study has stopped in this browser. Please reload the page. If that does not help, update the browser or write to the researchers.");
});
