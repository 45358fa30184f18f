// Who is at this tab. People may share a computer, and none may come upon another's pages.
import { Refusal } from "./dom.js";
import { Drafts, Memory, randomHex } from "./memory.js";

export function arrive(link, experiment) {
  const named = link.participant();
  const tab = new Memory("sessionStorage", "tab");
  const latest = tab.get("visitor");
  let id = named ?? link.valid("guest");
  const isLatest = id.toLowerCase() === latest;
  if (id && latest && !isLatest && !isFreshVisit()) {
    throw new Refusal(
      "This page belonged to an earlier visit. Please use your browser's Forward button, or open your own link again.",
    );
  }
  if (!named && !isLatest) {
    // In the link, so that a reload resumes and the next person at this computer starts anew.
    id = `guest-${randomHex(6)}`;
    history.replaceState(null, "", link.with("guest", id));
  }
  if (id.toLowerCase() !== latest) tab.clear();
  // A guest has no link of their own to come back with, so nothing of theirs outlasts the tab.
  const own = new Memory("sessionStorage", "tab", experiment);
  const memory = named ? new Memory("localStorage", experiment, id.toLowerCase()) : own;
  tab.set("visitor", id.toLowerCase());
  const secret = memory.get("secret") ?? memory.set("secret", randomHex(24));
  return { id, secret, memory, drafts: new Drafts(memory, own) };
}

// Back may bring a page out of the browser's cache as it was, without asking who is here.
export function guardAgainstBack() {
  addEventListener("pagehide", () => (document.body.hidden = true));
  addEventListener("pageshow", (event) => event.persisted && location.reload());
}

function isFreshVisit() {
  return performance.getEntriesByType("navigation")[0]?.type === "navigate";
}
