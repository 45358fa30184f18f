// The page reads without this script, which adds the filter and enlarges figures.
const claims = document.querySelector("#claims");
const filter = document.querySelector("#filter");
const findings = [...claims.querySelectorAll(".finding")];

function applyFilter() {
  const { verdict, source, paper } = Object.fromEntries(new FormData(filter));
  const isOn = Boolean(verdict || source || paper);
  for (const each of findings) {
    each.hidden =
      (verdict && !verdict.split(",").includes(each.dataset.verdict)) ||
      (source && source !== each.dataset.source) ||
      (paper && paper !== each.closest(".paper").id);
  }
  for (const group of claims.querySelectorAll(".claim, .group")) {
    group.hidden = isOn && !group.querySelector(".finding:not([hidden])");
  }
  claims.classList.toggle("filtered", isOn);
  const shown = findings.filter((each) => !each.hidden).length;
  filter.querySelector("output").textContent = `${shown} of ${findings.length} verdicts`;
}

filter.hidden = false;
filter.addEventListener("change", () => {
  applyFilter();
  claims.scrollIntoView();
});
filter.addEventListener("reset", () => setTimeout(applyFilter));
addEventListener("pageshow", applyFilter); // a browser may restore the choices on a reload

// A link must lead to its claim even when the filter hides that.
function reveal(hash) {
  const target = document.getElementById(hash.slice(1));
  if (target && !target.offsetParent) {
    filter.reset();
    applyFilter();
    target.scrollIntoView();
  }
}
addEventListener("hashchange", () => reveal(location.hash));
addEventListener("click", ({ target }) => reveal(target.closest("a[href^='#']")?.hash ?? ""));

const dialog = document.querySelector("dialog");
const enlarged = dialog.querySelector("img");
for (const image of document.querySelectorAll("figure img")) {
  const button = document.createElement("button");
  button.setAttribute("aria-label", `Enlarge: ${image.alt}`);
  image.replaceWith(button);
  button.append(image);
  button.addEventListener("click", () => {
    Object.assign(enlarged, { src: image.src, alt: image.alt });
    enlarged.style.setProperty("--shape", image.width / image.height);
    dialog.showModal();
  });
}
dialog.addEventListener("click", () => dialog.close());

// Not every browser prints what a closed <details> holds.
addEventListener("beforeprint", () => {
  for (const each of document.querySelectorAll("details")) each.open = true;
});
