// A pool of circles and the box that they go into, by mouse, touch or keyboard.
import { announce, button, circle, element, flash } from "./dom.js";

const DRAG_FROM_PIXELS = 6;
const HOLD_MS = 400; // a finger that moves sooner is scrolling
const REACH_PIXELS = 14; // a drop this near the box lands in it

export class Editor {
  constructor(name, pool, circles, most, changed) {
    Object.assign(this, { circles: [...circles], most, changed });
    this.box = element("div", { className: "box", role: "group", label: `Output of ${name}` });
    const source = element("div", { className: "pool", role: "group", label: `Pool for ${name}` });
    source.append(...pool.map((colour) => this.makeCircle(colour, null)));
    const reset = button("Reset", { onclick: () => this.set([]) });
    this.element = element("div", { className: "editor" }, this.box, source, reset);
    // A finger scrolls the page unless it has lifted a circle.
    const isLifted = (event) => event.target.classList.contains("lifted");
    this.element.addEventListener("touchmove", (event) => isLifted(event) && event.preventDefault(), { passive: false });
    this.element.oncontextmenu = (event) => event.preventDefault(); // a long press would open it
    this.draw();
  }

  draw() {
    this.box.replaceChildren(...this.circles.map((colour, place) => this.makeCircle(colour, place)));
  }

  set(circles) {
    if (circles.length > this.most) return flash(`The box is full: it holds at most ${this.most} circles.`);
    this.circles = circles;
    this.draw();
    announce(`The box holds: ${circles.join(", ").toLowerCase() || "nothing"}`);
    this.changed();
  }

  // A place of null stands for the pool.
  move(colour, from, to) {
    const circles = this.circles.filter((_, place) => place !== from);
    if (to !== null) circles.splice(to, 0, colour);
    this.set(circles);
  }

  focusNear(place) {
    const inBox = this.box.children[Math.min(place, this.circles.length - 1)];
    (inBox ?? this.element.querySelector(".pool .circle")).focus({ preventScroll: true });
  }

  makeCircle(colour, place) {
    const made = circle(colour, "button");
    const choose = () => {
      if (place === null) return this.move(colour, null, this.circles.length);
      this.move(colour, place, null);
      this.focusNear(place);
    };
    made.onpointerdown = (press) => this.follow(made, press, colour, place, choose);
    made.onclick = () => made.skipsClick || choose();
    made.onkeydown = (event) => {
      made.skipsClick = false;
      if (place === null) return;
      const shift = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
      if (shift) {
        this.move(colour, place, Math.max(0, place + shift));
        this.focusNear(Math.max(0, place + shift));
      } else if (event.key === "Delete" || event.key === "Backspace") choose();
    };
    return made;
  }

  // Pointer events, since the browser's own drag and drop does not follow a finger everywhere.
  follow(held, press, colour, from, choose) {
    if (press.button !== 0) return;
    const distance = (now) => Math.hypot(now.clientX - press.clientX, now.clientY - press.clientY);
    const isLifted = () => held.classList.contains("lifted");
    const lift = () => held.classList.add("lifted");
    const isFinger = press.pointerType !== "mouse";
    const hold = isFinger ? setTimeout(lift, HOLD_MS) : null;
    let hasMoved = (held.skipsClick = false);
    held.setPointerCapture(press.pointerId);
    held.onpointermove = (now) => {
      hasMoved ||= distance(now) > DRAG_FROM_PIXELS;
      if (!hasMoved) return;
      clearTimeout(hold);
      if (!isFinger) lift();
      if (isLifted()) held.style.translate = `${now.clientX - press.clientX}px ${now.clientY - press.clientY}px`;
    };
    held.onpointerup = (drop) => {
      if (!isLifted()) return;
      held.skipsClick = true;
      // A long press, or a click in the pool that slips a little, is still a click.
      if (!hasMoved || (from === null && distance(drop) < held.offsetWidth / 2)) choose();
      else this.move(colour, from, this.placeAt(drop.clientX, drop.clientY, held));
    };
    held.onlostpointercapture = () => {
      clearTimeout(hold);
      held.onpointermove = held.onpointerup = null;
      held.classList.remove("lifted");
      held.style.translate = "";
    };
  }

  placeAt(x, y, held) {
    const box = this.box.getBoundingClientRect();
    const outside = Math.max(box.left - x, x - box.right, box.top - y, y - box.bottom);
    if (outside > REACH_PIXELS) return null;
    const others = [...this.box.children].filter((each) => each !== held);
    const areas = others.map((each) => each.getBoundingClientRect());
    // The circles may wrap, so the drop belongs to the nearest of their lines.
    const away = (area) => Math.abs(area.top + area.height / 2 - y);
    const line = areas.reduce((best, area) => (away(area) < away(best) ? area : best), areas[0]);
    const isBefore = (area) => (area.top === line.top ? area.left + area.width / 2 < x : area.top < line.top);
    return areas.filter(isBefore).length;
  }
}
