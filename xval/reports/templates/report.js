"use strict";

function element(tag, text) {
  return Object.assign(document.createElement(tag), { textContent: text });
}

function setUpStepper(trace) {
  const find = (selector) => trace.querySelector(selector);
  const { loop, states } = JSON.parse(find("script").textContent);
  if (!states.length) return;
  const rows = [...trace.querySelectorAll(".steps button")];
  const last = states.length - 1;
  const cycles = loop !== null && loop < last;
  let current = last;

  function show(step) {
    current = step;
    rows.forEach((row, k) => row.setAttribute("aria-current", k === step));
    for (const mark of trace.querySelectorAll("[data-step]")) {
      mark.classList.toggle("later", Number(mark.dataset.step) > step);
    }
    find("input").value = step;
    find(".back").disabled = step === 0;
    find(".forward").disabled = step === last && !cycles;
    find(".forward").textContent = step === last && cycles ? "↻" : "→";
    const label = rows[step].querySelector(".label").textContent;
    const [here, end] = [step, last].map((k) => rows[k].querySelector(".index").textContent);
    find(".caption").replaceChildren(`Step ${here} of ${end}: `, element("code", label));
    const changes = step ? [...rows[step].querySelectorAll(".changes span")] : [];
    find(".changed").replaceChildren(...changes.map((it) => element("li", it.textContent)));
    find(".state tbody").replaceChildren(
      ...Object.entries(states[step]).map(([name, value]) => {
        const row = document.createElement("tr");
        row.classList.toggle("differs", step > 0 && states[step - 1][name] !== value);
        row.append(element("th", name), element("td", value));
        return row;
      }),
    );
  }

  function go(step) {
    const focused = document.activeElement;
    show(step);
    // A button that is now disabled would swallow the arrow keys.
    if (focused.disabled) trace.focus({ preventScroll: true });
    // Only the list scrolls, so that the controls stay under the pointer.
    const pane = find(".sequence");
    const [row, view] = [rows[step], pane].map((it) => it.getBoundingClientRect());
    const [above, below] = [".lanes", ".ending"].map((it) => find(it)?.offsetHeight ?? 0);
    pane.scrollTop += Math.max(row.bottom - view.bottom + below, 0);
    pane.scrollTop += Math.min(row.top - view.top - above, 0);
  }

  const previous = () => Math.max(current - 1, 0);
  const next = () => (current < last ? current + 1 : cycles ? loop + 1 : last);
  const keys = { ArrowUp: previous, ArrowLeft: previous, ArrowDown: next, ArrowRight: next };
  rows.forEach((row, k) => row.addEventListener("click", () => show(k)));
  find(".back").addEventListener("click", () => go(previous()));
  find(".forward").addEventListener("click", () => go(next()));
  find("input").addEventListener("input", (event) => go(Number(event.target.value)));
  trace.addEventListener("keydown", (event) => {
    if (!trace.open || !(event.key in keys) || event.altKey || event.metaKey) return;
    event.preventDefault();
    go(keys[event.key]());
    if (rows.includes(event.target)) rows[current].focus({ preventScroll: true });
  });
  find(".stepper").hidden = false;
  show(last);
  trace.addEventListener("toggle", () => go(current));
}

function reveal(hash) {
  const target = document.getElementById(hash.slice(1));
  if (target instanceof HTMLDetailsElement) target.open = true;
}

document.querySelectorAll(".trace").forEach(setUpStepper);
document.addEventListener("click", (event) => {
  if (event.target instanceof HTMLAnchorElement) reveal(event.target.hash);
});
reveal(location.hash);

const theme = document.getElementById("theme");
theme.hidden = false;
theme.addEventListener("click", () => {
  const { dataset } = document.documentElement;
  const preferred = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  dataset.theme = (dataset.theme ?? preferred) === "dark" ? "light" : "dark";
});
