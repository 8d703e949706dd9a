// A search box for another site. The server renders and escapes the hits; this fetches and shows them.
(() => {
  const script = document.currentScript;
  const onServer = (path) => new URL(path, script.src);
  const wording = {{ wording | tojson }};
  const pageLanguage = document.documentElement.lang.toLowerCase().split("-")[0];
  const language = Object.hasOwn(wording, pageLanguage) ? pageLanguage : "en";

  function element(tag, properties, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  }

  const label = wording[language];
  const input = element("input", { type: "search", name: "q", autocomplete: "off", placeholder: label, ariaLabel: label });
  const panel = element("div", { className: "panel", hidden: true });
  const status = element("p", { className: "unseen", role: "status" });
  const kept = Object.entries({ hl: language, site: script.dataset.site, folder: script.dataset.folder })
    .filter(([, value]) => value)
    .map(([name, value]) => element("input", { type: "hidden", name, value }));
  const form = element("form", { action: onServer("search"), acceptCharset: "utf-8", role: "search" }, input, ...kept, panel, status);
  const host = element("div", { className: "minisearch" });
  host.attachShadow({ mode: "open" }).append(element("link", { rel: "stylesheet", href: onServer("static/widget.css") }), form);

  let pending;
  function close() {
    pending?.abort();
    panel.hidden = true;
  }

  async function search() {
    if (!input.value.trim()) return close();
    pending?.abort();
    pending = new AbortController();
    try {
      const query = new URLSearchParams([...new FormData(form), ["k", 5]]);
      const response = await fetch(onServer(`widget?${query}`), { signal: pending.signal });
      if (!response.ok) return close();
      const hits = new DOMParser().parseFromString(await response.text(), "text/html");
      for (const link of hits.links) link.href = onServer(link.getAttribute("href"));
      panel.replaceChildren(...hits.body.children);
      status.textContent = panel.firstChild.textContent;
      panel.hidden = false;
    } catch (error) {
      if (error.name === "AbortError") return;
      close(); // Enter still opens the search page
      console.warn(`minisearch: no answer. Is the server running with --allow-origin ${location.origin}?`);
    }
  }

  input.addEventListener("input", (event) => event.isComposing || search());
  input.addEventListener("compositionend", search);
  input.addEventListener("click", search);
  document.addEventListener("pointerdown", (event) => event.composedPath().includes(host) || close());
  form.addEventListener("focusout", ({ relatedTarget }) => relatedTarget && !form.contains(relatedTarget) && close());
  form.addEventListener("keydown", (event) => {
    if (event.isComposing || panel.hidden) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const stops = [input, ...panel.querySelectorAll("a")];
    if (step) {
      stops.at((stops.indexOf(event.target) + step) % stops.length).focus();
    } else if (event.key === "Escape") {
      input.focus();
      close();
    } else return;
    event.preventDefault();
  });

  function place() {
    const target = script.dataset.target && document.querySelector(script.dataset.target);
    if (target) target.append(host);
    else if (document.body.contains(script)) script.after(host);
    else document.body.prepend(host);
  }
  if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", place);
  else place();
})();
