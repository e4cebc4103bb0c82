// The System page. Only the owner reaches it.

import { byId } from "./dom.js";
import { on } from "./state.js";
import { backup } from "./system-backup.js";
import { health } from "./system-health.js";
import { links } from "./system-links.js";
import { camera, parts } from "./system-parts.js";
import { power } from "./system-power.js";
import { strip } from "./system-strip.js";
import { update } from "./system-update.js";
import { wifi } from "./system-wifi.js";

const SECTIONS = [power, links, camera, strip, parts, backup, health, wifi, update];

byId("system").append(...SECTIONS.map((section) => section.element));
on("connected", showSystem);

export function showSystem() {
  if (!byId("system").hidden) for (const section of SECTIONS) section.refresh();
}
