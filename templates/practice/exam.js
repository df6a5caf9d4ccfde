// Shows the clock and saves each choice as it is made. The server keeps the time and the marks.
const form = document.querySelector("form");
const timer = document.querySelector("[role=timer]");
const deadline = Date.now() + timer.dataset.seconds * 1000;
let saving = Promise.resolve();

form.addEventListener("change", ({ target }) => {
  const body = new URLSearchParams([[target.name, target.value]]);
  const warn = (text) => { document.getElementById("saving").textContent = text; };
  // One after another, so that the last choice is the one kept.
  saving = saving
    .then(() => fetch(form.action, { method: "POST", body, keepalive: true }))
    .catch(() => warn("Not saved: splitgain has stopped. Start it again before you finish."));
});

const ticking = setInterval(() => {
  const left = Math.max(0, Math.ceil((deadline - Date.now()) / 1000));
  timer.textContent = `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`;
  if (!left) {
    clearInterval(ticking);
    location.reload();
  }
}, 250);
