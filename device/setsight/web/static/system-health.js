// The checks of `setsight doctor`, and the log.

import { sendJson } from "./api.js";
import { html } from "./dom.js";
import { Section } from "./section.js";

// These outlive each drawing of the box.
const findings = html("ul", { class: "findings" });
const lines = html("pre", { tabindex: 0, role: "region", "aria-label": "The log" });
const log = html("details", {}, html("summary", {}, "The log, newest first"), lines);

/** @type {Section<Server.Log>} */
export const health = new Section("Health", "system/log", (answer) => {
  lines.textContent = answer.lines.reverse().join("\n");
  return [health.button("Run the checks", check), findings, log];
});
log.addEventListener("toggle", () => log.open && health.refresh());

async function check() {
  findings.replaceChildren();
  health.tell("Checking...");
  /** @type {Server.Finding[]} */
  const found = await sendJson("system/doctor", "POST");
  const items = found.map(({ outcome, subject, text }) =>
    html("li", { "data-outcome": outcome }, html("b", {}, outcome), html("span", {}, `${subject}: ${text}`)),
  );
  findings.replaceChildren(...items);
  const failures = found.filter(({ outcome }) => outcome === "FAIL").length;
  return failures ? `${failures} to mend.` : "No check failed.";
}
