// Asks the server for the lab's figures as the sliders move. Nothing is computed here.
const form = document.querySelector("#lab");
const query = () => `?${new URLSearchParams(new FormData(form))}`;
let busy = false;

// One request at a time, and then another if the sliders have moved on meanwhile.
async function update() {
  if (busy) return;
  busy = true;
  const asked = query();
  try {
    const reply = await fetch(asked);
    const page = new DOMParser().parseFromString(await reply.text(), "text/html");
    for (const part of document.querySelectorAll("[data-updates]")) {
      part.replaceChildren(...page.getElementById(part.id).childNodes);
    }
  } catch {
    document.querySelector("#answer").textContent = "These figures are out of date. Reload the page.";
  }
  busy = false;
  if (asked !== query()) update();
}

form.addEventListener("input", ({ target }) => {
  form.querySelector(`[data-shows="${target.name}"]`)?.replaceChildren(target.value);
  update();
});
form.addEventListener("change", () => history.replaceState(null, "", query()));
