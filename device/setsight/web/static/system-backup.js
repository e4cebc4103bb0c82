// Download a backup, and restore one.

import { ask, askJson, Refusal, sendFile } from "./api.js";
import { actions, button, html, problem, quiet, saveAs } from "./dom.js";
import { restarting, Section } from "./section.js";
import { counted } from "./words.js";

// It outlives each drawing of the box, which may come while a file is being chosen.
const input = html("input", { type: "file", hidden: "" });

/** @type {Section<Server.Backups>} */
export const backup = new Section("Backup", "system/backup", ({ replaced, trouble, largest_upload }) => {
  input.onchange = () => {
    const file = input.files?.[0];
    const question = `${file?.name} will replace the games, the settings and the decks. What it replaces is kept here. Go on?`;
    if (file && confirm(question)) backup.run(() => restore(file, largest_upload));
    input.value = "";
  };
  const rows = replaced.map((number) => {
    const remove = () => ask(`system/replaced/${number}`, { method: "DELETE", seconds: 60 });
    const question = `Delete what restore ${number} replaced, for good?`;
    const buttons = actions(
      download(`system/replaced/${number}`, "Download"),
      backup.button("Delete", remove, question),
    );
    return html("div", { class: "row" }, html("p", {}, `What restore ${number} replaced`), buttons);
  });
  const choose = button("Restore a backup", () => input.click());
  return [
    quiet("A backup holds the games, the settings, and the decks with their pictures."),
    actions(download("system/backup", "Download a backup"), choose),
    ...rows,
    trouble && problem(trouble),
  ];
});
backup.element.append(input);

/** Not a plain link, which could not show why a backup failed. @param {string} path @param {string} words */
function download(path, words) {
  return backup.button(words, async () => {
    backup.tell("Making the backup...");
    const response = await fetch(path);
    if (!response.ok) throw new Refusal(await response.text(), response.status);
    const [, name] = `${response.headers.get("Content-Disposition")}`.split('"');
    await saveAs(response, name);
    const unusable = Number(response.headers.get("Setsight-Unusable"));
    const lack = `It cannot bring back ${counted(unusable, "thing")} that setsight could not use. The log, under Health, says more.`;
    backup.tell(`Keep ${name} somewhere safe.`, unusable ? lack : "");
  });
}

/** @param {File} file @param {number} limit */
async function restore(file, limit) {
  backup.tell(`Checking ${file.name}...`);
  /** @type {Server.Unpacked} */
  const { games, decks, unusable } = await restarting(async () => {
    try {
      return await sendFile("system/restore", file, limit);
    } catch (error) {
      throw error instanceof Refusal ? new Refusal(`Nothing was changed. ${file.name}: ${error.message}`) : error;
    }
  });
  if (/** @type {Server.Backups} */ (await askJson("system/backup")).trouble) return "";
  const left = unusable.length
    ? ` Left out, since it was unusable when the backup was made: ${unusable.join("; ")}.`
    : "";
  return `Restored the settings, ${counted(games, "game")} and ${counted(decks, "deck")}.${left}`;
}
