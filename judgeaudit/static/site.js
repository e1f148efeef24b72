// Keeps the part of a page marked data-live up to date, and reloads it all when its state changes.
async function refresh() {
  const shown = document.querySelector("#live[data-live]");
  if (!shown) return;
  try {
    const reply = await fetch("?live");
    const page = new DOMParser().parseFromString(await reply.text(), "text/html");
    const fresh = page.querySelector("#live");
    if (reply.ok && fresh?.dataset.state !== shown.dataset.state) return location.reload();
    if (fresh) shown.replaceWith(fresh);
  } catch {
    // The server is away for a moment; the next turn tries again.
  }
  setTimeout(refresh, 1000);
}
setTimeout(refresh, 300);

document.addEventListener("click", (event) => {
  const question = event.target.closest("[data-confirm]")?.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

document.addEventListener("click", async ({ target }) => {
  if (!target.dataset.copy) return;
  const source = document.getElementById(target.dataset.copy);
  // Selected too, because a page that is served without TLS has no clipboard.
  getSelection().selectAllChildren(source);
  if (!navigator.clipboard) return;
  await navigator.clipboard.writeText(source.textContent);
  target.textContent = "Copied";
});
