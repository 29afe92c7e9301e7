// A map that can be zoomed and dragged, and whose places can be tapped. Panning is the browser's own scrolling.

import { button, element, part } from "./dom.js";

const MOST_ZOOM = 6;
/** A pointer that moves further than this is dragging, and not tapping. */
const TAP_PIXELS = 5;

/**
 * @param {Element} map
 * @param {import("./orders.js").Box | null} box
 */
export function explore(map, box) {
  const viewport = part(map, ".viewport", HTMLElement);
  const zoom = zoomer(viewport);
  for (const control of map.querySelectorAll("button")) {
    control.addEventListener("click", () => zoom(Number(control.dataset.zoom)));
  }
  part(map, "[data-needs-script]", HTMLElement).hidden = false;
  zoomByGesture(viewport, zoom);
  const wasDragged = dragger(viewport);
  viewport.addEventListener("click", (event) => {
    const spot = event.target instanceof Element ? event.target.closest("a") : null;
    event.preventDefault();
    if (event.detail === 0 || !wasDragged()) choose(map, spot, box);
  });
}

/**
 * @param {Element} map
 * @param {Element | null} spot
 * @param {import("./orders.js").Box | null} box
 */
function choose(map, spot, box) {
  for (const chosen of map.querySelectorAll(".chosen")) chosen.classList.remove("chosen");
  map.querySelector(".place .buttons")?.remove();
  if (!spot) return;
  const place = part(map, spot.getAttribute("href") ?? "", HTMLElement);
  const name = place.dataset.name ?? "";
  const actions = element("p", "buttons", "");
  const close = button("Close", () => choose(map, null, box));
  if (box) {
    const put = () => {
      box.put(name);
      actions.replaceChildren(button(`Back to my order: ${box.line()}`, box.show), close);
    };
    if (box.wantsName()) put();
    else actions.append(button(`Put ${name} in my orders`, put), close);
  } else {
    actions.append(close);
  }
  place.append(actions);
  for (const chosen of [spot, place]) chosen.classList.add("chosen");
}

/**
 * Gives a function that zooms by a factor, about a point of the window or else the middle of the map.
 * @param {HTMLElement} viewport
 */
function zoomer(viewport) {
  const sheet = part(viewport, ".sheet", HTMLElement);
  let scale = 1;
  return (/** @type {number} */ factor, /** @type {{clientX: number, clientY: number} | null} */ about = null) => {
    const frame = viewport.getBoundingClientRect();
    const x = about ? about.clientX - frame.left : frame.width / 2;
    const y = about ? about.clientY - frame.top : frame.height / 2;
    const wanted = scale * factor < 1.01 ? 1 : Math.min(scale * factor, MOST_ZOOM);
    const left = (viewport.scrollLeft + x) * (wanted / scale) - x;
    const top = (viewport.scrollTop + y) * (wanted / scale) - y;
    scale = wanted;
    viewport.style.height = scale > 1 ? `${frame.height}px` : "";
    viewport.classList.toggle("zoomed", scale > 1);
    sheet.style.width = `${scale * 100}%`;
    viewport.scrollTo(left, top);
  };
}

/**
 * A pinch on a screen comes as two touches, and one on a touchpad as the wheel with Ctrl.
 * @param {HTMLElement} viewport
 * @param {ReturnType<typeof zoomer>} zoom
 */
function zoomByGesture(viewport, zoom) {
  viewport.addEventListener("wheel", (event) => {
    if (!event.ctrlKey) return;
    event.preventDefault();
    zoom(Math.exp(-event.deltaY / 200), event);
  }, { passive: false });
  let spread = 0;
  viewport.addEventListener("touchstart", () => { spread = 0; }, { passive: true });
  viewport.addEventListener("touchmove", (event) => {
    if (event.touches.length !== 2) return;
    if (event.cancelable) event.preventDefault();
    const [one, other] = event.touches;
    const now = Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY);
    if (spread > 0) zoom(now / spread, { clientX: (one.clientX + other.clientX) / 2, clientY: (one.clientY + other.clientY) / 2 });
    spread = now;
  }, { passive: false });
}

/**
 * Lets a mouse drag the map. Gives a function that says whether the last press did.
 * @param {HTMLElement} viewport
 */
function dragger(viewport) {
  let moved = 0;
  viewport.addEventListener("pointerdown", () => { moved = 0; });
  viewport.addEventListener("dragstart", (event) => event.preventDefault());
  viewport.addEventListener("pointermove", (event) => {
    if (event.pointerType !== "mouse" || event.buttons !== 1) return;
    moved += Math.hypot(event.movementX, event.movementY);
    viewport.scrollBy(-event.movementX, -event.movementY);
  });
  return () => moved > TAP_PIXELS;
}
