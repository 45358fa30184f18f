// Finds out who is here, and runs the server's pages as a jsPsych timeline until the last.
import { Connection } from "./connection.js";
import { announce, element } from "./dom.js";
import { Memory, randomHex } from "./memory.js";
import { PagePlugin } from "./page.js";

const ID_PARAMETERS = ["prolific_pid", "workerid", "participant"];
const EXPERIMENTS = { 1: "learning commands", 2: "short rounds of guesses", 3: "free form" };
const display = document.getElementById("study");

function say(...content) {
  const sheet = element("div", { className: "jspsych-content", role: "alert" });
  sheet.append(...content.map((each) => element("p", {}, each)));
  display.className = "jspsych-display-element";
  display.replaceChildren(sheet);
}

function linkWith(name, value) {
  const link = new URL(location);
  link.searchParams.set(name, value);
  return link.href;
}

function participantOf(parameters) {
  const named = ID_PARAMETERS.filter((name) => parameters.has(name));
  if (named.length) {
    // A link's plain + arrives as a space.
    const given = (named.map((name) => parameters.get(name)).find(Boolean) ?? "").replaceAll(" ", "+");
    if (/^[A-Za-z0-9][\w.@+-]{0,99}$/.test(given)) return given;
    throw new Error("The participant id in this link is not valid. Please write to the researchers.");
  }
  // In the link, so that a reload resumes and the next person at this computer starts anew.
  const drawn = `guest-${randomHex(6)}`;
  history.replaceState(null, "", linkWith("participant", drawn));
  return drawn;
}

function offerShapes(memory) {
  const shapes = document.getElementById("shapes");
  shapes.checked = Boolean(memory.get("shapes"));
  shapes.onchange = () => document.body.classList.toggle("shapes", memory.set("shapes", shapes.checked));
  shapes.onchange();
  return shapes;
}

async function run(experiment, participant) {
  const memory = new Memory(experiment, participant);
  const server = new Connection(memory.get("secret") ?? memory.set("secret", randomHex(24)));
  const shapes = offerShapes(memory);
  let place = await server.currentPage();

  async function store({ answer, rt }) {
    if (place.step !== null) {
      place = await server.give(place.step, { ...answer, shapes: shapes.checked, milliseconds: rt });
    } else if (answer.button === place.page.buttons.at(-1)) {
      // A browser that a program drives says so, and its responses are never taken for a person's.
      place = await server.enrol({ experiment, participant, simulated: Boolean(navigator.webdriver) });
    } else {
      const now = await server.currentPage(); // another tab may have agreed
      place = now.step === null ? null : now;
    }
    announce("");
    if (memory.get("draft")?.step !== place?.step) memory.set("draft", null);
  }

  const trial = {
    type: PagePlugin,
    page: () => place.page,
    draft: () => (memory.get("draft")?.step === place.step ? memory.get("draft") : null),
    on_draft(given) {
      // A tab that fell behind leaves the other's circles alone.
      if (!(memory.get("draft")?.step > place.step)) memory.set("draft", { ...given, step: place.step });
    },
    on_finish: store,
  };
  await initJsPsych({ display_element: display }).run([{ timeline: [trial], loop_function: () => place !== null }]);
  say("You did not agree, so nothing was stored. You may close this page.");
}

const parameters = new Map([...new URLSearchParams(location.search)].map(([name, value]) => [name.toLowerCase(), value.trim()]));
if (parameters.get("assignmentid") === "ASSIGNMENT_ID_NOT_AVAILABLE") {
  say("This is a preview. Please accept the task to begin.");
} else if (!Object.hasOwn(EXPERIMENTS, parameters.get("experiment"))) {
  const links = Object.entries(EXPERIMENTS).map(([number, name]) =>
    element("a", { href: linkWith("experiment", number) }, `Experiment ${number}: ${name}`),
  );
  say("This link names no experiment. Please choose one.", ...links);
} else {
  try {
    await run(Number(parameters.get("experiment")), participantOf(parameters));
  } catch (error) {
    say(error.message);
  }
}
