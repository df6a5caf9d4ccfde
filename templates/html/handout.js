const form = document.querySelector("form");
const status = form.querySelector("[role=status]");
const { version, draft } = form.dataset;
const typed = () => Object.fromEntries(new FormData(form));

// A private window may refuse storage. Saving the file works without it.
function withStorage(use) {
  try {
    use(localStorage);
  } catch {
    status.textContent = "This browser keeps no draft, so save before you close the page.";
  }
}

withStorage((storage) => {
  for (const [name, value] of Object.entries(JSON.parse(storage.getItem(draft)) ?? {})) {
    const field = form.elements.namedItem(name);
    if (field) field.value = value;
  }
});

// Only the box that changed is written, so a second tab can't undo this one's work.
form.addEventListener("input", ({ target }) => withStorage((storage) => {
  const kept = JSON.parse(storage.getItem(draft)) ?? {};
  storage.setItem(draft, JSON.stringify({ ...kept, [target.name]: target.value }));
  status.textContent = "A draft is kept in this browser. It is not handed in.";
}));

form.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.target.tagName !== "INPUT") return;
  event.preventDefault();
  const stops = [...form.querySelectorAll("input:not([type=hidden]), button")];
  stops.slice(stops.indexOf(event.target)).find((stop) => stop.name !== event.target.name).focus();
});

function localTime() {
  const east = -new Date().getTimezoneOffset();
  const clock = new Date(Date.now() + east * 60000).toISOString().slice(0, 19);
  const zone = new Date(Math.abs(east) * 60000).toISOString().slice(11, 16);
  return clock + (east < 0 ? "-" : "+") + zone;
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  const { name = "", student = "", ...given } = typed();
  const steps = [...form.querySelectorAll("section input")].map((field) => field.name);
  const answers = Object.fromEntries(steps.map((step) => [step, given[step] ?? ""]));
  const file = { splitgain: 1, version, student, name, saved: localTime(), answers };
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([JSON.stringify(file, null, 1)], { type: "application/json" }));
  link.download = `answers-${version}.json`;
  link.click();
  const empty = Object.values(answers).filter((text) => !text.trim()).length;
  status.textContent = `Saved as ${link.download}. Hand that file in.` + (empty ? ` Empty boxes: ${empty}.` : "");
});
