// Runs before anything is drawn. It hides the summary for readers without script, and reports a crash,
// which the wasm itself no longer can.
document.documentElement.classList.add("scripted");

/** @param {string} cause */
function showCrash(cause) {
  if (document.getElementById("crash")) return;
  const box = document.createElement("div");
  box.id = "crash";
  box.setAttribute("role", "alert");
  /** @param {string} tag @param {string} text */
  const add = (tag, text) => Object.assign(box.appendChild(document.createElement(tag)), { textContent: text });
  add("h1", "hotloop has stopped");
  const { reading, panic } = document.documentElement.dataset;
  const why = reading ? `${reading} is damaged, or too large for this browser's memory.` : "This is a fault in hotloop, or the browser ran out of memory.";
  add("p", `${why} Your notes come back when you open their log again.`);
  add("pre", panic ?? cause);
  add("p", "The command line may still read the log: hotloop summary perfasm.log");
  add("button", "Reload").onclick = () => location.reload();
  add("button", "Start again without the logs").onclick = () => {
    location.hash = "start";
    location.reload();
  };
  document.documentElement.classList.remove("scripted");
  document.getElementById("app")?.replaceChildren(box);
}

addEventListener("error", (event) => event.error instanceof WebAssembly.RuntimeError && showCrash(event.message));
addEventListener("unhandledrejection", (event) => event.reason instanceof WebAssembly.RuntimeError && showCrash(String(event.reason)));
