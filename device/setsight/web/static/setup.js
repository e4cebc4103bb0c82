// The dialog for who plays, and by which rules.

import { ask, reasonFor } from "./api.js";
import { byId, html, onPress, say } from "./dom.js";
import { notify } from "./turns.js";

const SEATS = { "": "No seat", bottom: "Bottom", top: "Top", left: "Left", right: "Right" };
const [dialog, form, list] = [byId("setup"), byId("setup-form"), byId("setup-players")];

let setup = null;
let limits = null;
let ids = [];

export function startSetup() {
  onPress(byId("open-setup"), open);
  onPress(byId("add-player"), () => addPlayer({ name: "", seat: null }).focus());
  form.addEventListener("submit", save);
}

export const setLimits = (about) => (limits = about);

export const knowSetup = (latest) => (setup = latest);

function open() {
  ids = setup.ids;
  list.replaceChildren();
  setup.players.forEach(addPlayer);
  while (list.children.length < 2) addPlayer({ name: "", seat: null });
  for (const name of ["rules", "opponent", "hint_after"]) form.elements[name].value = setup[name];
  for (const name of ["penalty", "hide_scores"]) form.elements[name].checked = setup[name];
  say(byId("setup-error"), "");
  dialog.showModal();
}

function addPlayer({ name, seat }) {
  const number = list.children.length + 1;
  const field = html("input", { type: "text", "aria-label": `Player ${number}`, placeholder: "Name" });
  const options = Object.entries(SEATS).map(([value, words]) => html("option", { value }, words));
  const seats = html("select", { "aria-label": `Seat ${number}` }, ...options);
  [field.value, seats.value] = [name, seat ?? ""];
  list.append(html("li", {}, field, seats));
  byId("add-player").hidden = number >= limits.most_players;
  return field;
}

async function save(event) {
  if (event.submitter?.value === "cancel") return;
  event.preventDefault();
  const rows = [...list.children]
    .map((row, at) => ({ name: row.firstChild.value, seat: row.lastChild.value || null, id: ids[at] ?? null }))
    .filter(({ name }) => name.trim());
  const { rules, opponent, hint_after, penalty, hide_scores } = form.elements;
  if (rules.value !== setup.rules && !confirm("Other rules start a new game. Go on?")) return;
  const body = JSON.stringify({
    players: rows.map(({ name, seat }) => ({ name, seat })),
    ids: rows.map(({ id }) => id),
    rules: rules.value,
    opponent: opponent.value,
    hint_after: hint_after.valueAsNumber,
    penalty: penalty.checked,
    hide_scores: hide_scores.checked,
  });
  try {
    const response = await ask("setup", { method: "PUT", body });
    dialog.close();
    if (response.status === 202) notify(await response.text());
  } catch (error) {
    say(byId("setup-error"), `Not saved: ${reasonFor(error)}`);
  }
}
