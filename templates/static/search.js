// Searches in place: fetches the page that the form or a link would load, and swaps in its live parts.
import { offerCompletions } from "./completions.js";

const TYPING_PAUSE_MS = 60;

const byId = (id) => document.getElementById(id);
const form = byId("search");
const { q: box, link_weight: slider, scorer } = form.elements;

let pending, pause;
let shownSearch = location.search;
// While a query is typed or the slider dragged, each change rewrites one history entry.
let drafting = false;

const formAddress = () => `${form.action}?${new URLSearchParams(new FormData(form))}`;

function cancel() {
  clearTimeout(pause);
  pending?.abort();
}

/** Resolves to the fetched page, or to nothing if it failed or a later search overtook it. */
async function show(address) {
  cancel();
  pending = new AbortController();
  let page;
  try {
    const response = await fetch(address, { signal: pending.signal });
    if (!response.ok) throw new Error(response.statusText);
    page = new DOMParser().parseFromString(await response.text(), "text/html");
  } catch (error) {
    if (error.name !== "AbortError") byId("offline").hidden = false;
    return;
  }
  const opened = [...document.querySelectorAll(".why[open]")].map((why) => why.dataset.hit);
  for (const part of page.querySelectorAll("[data-live]")) byId(part.id).replaceWith(part);
  for (const why of document.querySelectorAll(".why")) why.open = opened.includes(why.dataset.hit);
  document.title = page.title;
  byId("offline").hidden = true;
  byId("announcement").textContent = document.querySelector("h1").textContent;
  return page;
}

function remember(isDraft) {
  const { address } = byId("content").dataset;
  if (new URL(address, location).href !== location.href) {
    history[drafting ? "replaceState" : "pushState"](null, "", address);
    drafting = true;
  }
  drafting &&= isDraft;
  shownSearch = location.search;
}

function fillForm(page) {
  const given = page.getElementById("search");
  box.value = given.elements.q.value;
  scorer.value = page.querySelector("[name=scorer][checked]").value;
  const weight = page.getElementById(slider.id);
  Object.assign(slider, { max: weight.max, step: weight.step, value: weight.defaultValue });
  byId("weight-shown").textContent = slider.value;
  completions.close();
}

async function search(isDraft) {
  if (await show(formAddress())) remember(isDraft);
}

function searchSoon() {
  cancel();
  pause = setTimeout(search, TYPING_PAUSE_MS, true);
}

const completions = offerCompletions(box, byId("completions"), () => search(false));

// An input method's unfinished syllables are not a query.
box.addEventListener("input", (event) => event.isComposing || searchSoon());
box.addEventListener("compositionend", searchSoon);

form.addEventListener("submit", (event) => {
  event.preventDefault();
  completions.close();
  if (matchMedia("(pointer: coarse)").matches) box.blur(); // puts the on-screen keyboard away
  search(false);
});

slider.addEventListener("input", () => {
  byId("weight-shown").textContent = slider.value;
  search(true);
});
slider.addEventListener("change", () => search(false));
for (const choice of scorer) choice.addEventListener("change", () => search(false));
document.querySelector(".ranking").addEventListener("focusin", () => (drafting = false));

document.addEventListener("click", async (event) => {
  const link = event.target.closest("a[data-in-place]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  const page = await show(link.href);
  if (!page) return;
  drafting = false;
  remember(false);
  fillForm(page);
  byId("content").focus({ preventScroll: true });
  scrollTo(0, 0);
});

addEventListener("popstate", async () => {
  drafting = false;
  if (location.search === shownSearch) return; // only the fragment changed, as with the skip link
  shownSearch = location.search;
  const page = await show(location.href);
  if (page) fillForm(page);
});

// "/" goes to the box, and the up and down arrows step between hits once one has the focus.
document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const stops = [box, ...document.querySelectorAll(".hit h2 a")];
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (event.key === "/" && event.target !== box) {
    box.focus();
    box.select();
  } else if (step && stops.includes(event.target) && !event.defaultPrevented && !event.isComposing) {
    stops[stops.indexOf(event.target) + step]?.focus();
  } else return;
  event.preventDefault();
});
