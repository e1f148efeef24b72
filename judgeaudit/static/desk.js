// The review desk: single keys, and drafts that save themselves. The form works without it.
const form = document.querySelector("#desk");
const SAVE_DELAY = 600;
const RENEW_HOLD = 60_000;

// The server adds #saved once it has stored what was last sent.
if (location.hash === "#saved") {
  localStorage.removeItem(sessionStorage.getItem("sent"));
  history.replaceState(null, "", location.pathname);
}

document.addEventListener("keydown", (event) => {
  const typing = event.target.matches("textarea, select, input:not([type=radio], [type=checkbox])");
  const modified = event.ctrlKey || event.metaKey || event.altKey;
  if (typing || modified || event.repeat || localStorage.getItem("keys") === "off") return;
  const key = event.key.toUpperCase();
  const target = [...document.querySelectorAll("[data-key]")].find((each) => each.dataset.key === key);
  if (!target) return;
  event.preventDefault();
  (target.matches("[data-toggle]") ? target.querySelector("input:not(:checked)") : target).click();
});

if (form) {
  keepDrafts();
  askForWords();
  rememberPreferences();
}

function say(sentence) {
  form.querySelector("#status").textContent = sentence;
}

// A draft goes to the browser at once and to the server soon after, so that it outlives a closed
// tab, a lost connection and an expired login.
function keepDrafts() {
  const key = form.dataset.draftKey;
  const names = new Set([...form.querySelectorAll("[data-draft]")].map((field) => field.name));
  const typed = () => JSON.stringify([...names].map((name) => [name, form.elements[name].value]));
  let timer;
  let sent = false;

  async function save() {
    if (sent) return;
    const draft = typed();
    const body = new URLSearchParams(new FormData(form));
    body.set("action", "draft");
    const reply = await fetch(location.pathname, { method: "POST", body, redirect: "manual" }).catch(() => null);
    if (localStorage.getItem(key) !== draft) return;
    if (reply?.status === 204) localStorage.removeItem(key);
    say(reply?.status === 204 ? "Draft saved." : "Draft kept in this browser.");
  }

  for (const [name, value] of JSON.parse(localStorage.getItem(key) ?? "[]")) {
    form.elements[name].value = value;
  }
  form.addEventListener("input", (event) => {
    if (!names.has(event.target.name)) return;
    localStorage.setItem(key, typed());
    clearTimeout(timer);
    timer = setTimeout(save, SAVE_DELAY);
  });
  form.addEventListener("submit", (event) => {
    if (sent) return event.preventDefault();
    sent = true;
    localStorage.setItem(key, typed());
    sessionStorage.setItem("sent", key);
  });
  addEventListener("pageshow", () => (sent = false));
  setInterval(() => document.hidden || save(), RENEW_HOLD);
}

// A choice that needs words moves to the box for them, and Enter there sends it.
function askForWords() {
  const boxes = [...form.querySelectorAll("textarea")];
  const empty = () => boxes.find((box) => !box.value.trim());
  let chosen;

  for (const button of form.querySelectorAll("[data-needs-words]")) {
    button.addEventListener("click", (event) => {
      if (button === chosen && !empty()) return;
      event.preventDefault();
      chosen?.classList.remove("chosen");
      chosen = button;
      button.classList.add("chosen");
      const box = empty() ?? boxes[0];
      box.focus();
      box.selectionStart = box.value.length;
      say("Say why, then press Enter. Shift+Enter starts a new line, and Esc brings the keys back.");
    });
  }
  for (const box of boxes) {
    box.addEventListener("keydown", (event) => {
      if (event.key === "Escape") box.blur();
      if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
      event.preventDefault();
      if (chosen) return chosen.click();
      box.blur();
      say("Now choose your answer.");
    });
  }
}

function rememberPreferences() {
  const view = form.querySelector("#view");
  const keys = form.querySelector("#keys");
  function showView() {
    const raw = localStorage.getItem("view") === "raw";
    form.classList.toggle("show-raw", raw);
    view.setAttribute("aria-pressed", raw);
  }
  view.addEventListener("click", () => {
    localStorage.setItem("view", form.classList.contains("show-raw") ? "rendered" : "raw");
    showView();
  });
  showView();
  keys.checked = localStorage.getItem("keys") !== "off";
  keys.addEventListener("change", () => localStorage.setItem("keys", keys.checked ? "on" : "off"));
}
