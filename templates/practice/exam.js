// Shows the clock and saves each choice as it is made. The server keeps the time and the marks.
const form = document.querySelector("form");
const timer = document.querySelector("[role=timer]");
const deadline = Date.now() + timer.dataset.seconds * 1000;
const unsaved = new Set();
let saving = Promise.resolve();

form.addEventListener("change", ({ target: { name, value } }) => {
  const body = new URLSearchParams([[name, value]]);
  unsaved.add(name);
  // One after another, so that the last choice is the one kept.
  saving = saving
    .then(() => fetch(form.action, { method: "POST", body, keepalive: true }))
    .then((response) => {
      if (response.status !== 204) location.reload(); // the exam is over
      if (form.elements[name].value === value) unsaved.delete(name);
    })
    .catch(() => {
      document.getElementById("saving").textContent =
        "Not saved: splitgain has stopped. Start it again before you finish.";
    });
});

// What is saved already isn't sent again, or an old tab would undo a newer one's choices.
form.addEventListener("formdata", ({ formData }) => {
  for (const name of [...formData.keys()]) {
    if (name !== "do" && !unsaved.has(name)) formData.delete(name);
  }
});

const ticking = setInterval(() => {
  const left = Math.max(0, Math.ceil((deadline - Date.now()) / 1000));
  timer.textContent = `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`;
  if (!left) {
    clearInterval(ticking);
    location.reload();
  }
}, 250);
