// Makes a search box a combobox that offers ways to finish the word being typed.

const MOST_OFFERED = 6;

export function offerCompletions(box, list, onChoice) {
  let pending;
  let active = -1;
  Object.assign(box, { role: "combobox", ariaAutoComplete: "list", ariaExpanded: "false" });
  box.setAttribute("aria-controls", list.id);

  function activate(position) {
    active = position;
    [...list.children].forEach((option, at) => (option.ariaSelected = at === active));
    if (active < 0) return box.removeAttribute("aria-activedescendant");
    box.setAttribute("aria-activedescendant", list.children[active].id);
    list.children[active].scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  function offer(queries) {
    const option = (textContent, at) =>
      Object.assign(document.createElement("li"), { id: `completion-${at}`, role: "option", textContent });
    list.replaceChildren(...queries.map(option));
    list.hidden = !queries.length;
    box.ariaExpanded = !list.hidden;
    activate(-1);
  }

  function close() {
    pending?.abort();
    offer([]);
  }

  async function refresh() {
    pending?.abort();
    pending = new AbortController();
    activate(-1);
    try {
      const parameters = new URLSearchParams({ q: box.value, k: MOST_OFFERED });
      const response = await fetch(`${list.dataset.source}?${parameters}`, { signal: pending.signal });
      const { suggestions } = await response.json();
      offer(suggestions.filter((query) => query.toLowerCase() !== box.value.toLowerCase()));
    } catch (error) {
      if (error.name !== "AbortError") offer([]);
    }
  }

  function choose(option) {
    box.value = option.textContent;
    close();
    onChoice();
  }

  box.addEventListener("input", (event) => event.isComposing || refresh());
  box.addEventListener("compositionend", refresh);
  box.addEventListener("blur", close);
  box.addEventListener("keydown", (event) => {
    // Safari ends a composition before the Enter that confirms it, and marks that key with 229.
    if (event.isComposing || event.keyCode === 229 || list.hidden) return;
    const last = list.children.length - 1;
    if (event.key === "ArrowDown" && active < last) activate(active + 1);
    else if (event.key === "ArrowUp" && active >= 0) activate(active - 1);
    else if (event.key === "Enter" && active >= 0) choose(list.children[active]);
    else if (event.key === "Escape") close();
    else return;
    event.preventDefault();
  });
  list.addEventListener("mousedown", (event) => event.preventDefault()); // keeps the focus in the box
  list.addEventListener("click", ({ target }) => target !== list && choose(target));

  return { close };
}
