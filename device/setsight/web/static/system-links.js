// Invite another phone, and revoke the links.

import { ask, askJson } from "./api.js";
import { actions, html, quiet } from "./dom.js";
import { Section } from "./section.js";
import { announce } from "./state.js";

const DELETE = { method: "DELETE" };
const ONLY_HERE = "setsight serves only this computer. For phones, start it with --web 0.0.0.0:8181.";

// It outlives each drawing of the box, so that it stays open.
const ownersLink = html("details", {});

/** @type {Section<Server.Links>} */
export const links = new Section("Invite a phone", "system/links", ({ guest, owner, for_phones: forPhones }) => {
  /** @param {Server.Invitation} invitation @param {string} alt */
  const invitation = ({ link, code }, alt) => [
    ...(forPhones ? [html("img", { class: "code", src: code, alt })] : []),
    html("input", { type: "text", readonly: "", value: link, "aria-label": alt }),
  ];
  ownersLink.replaceChildren(
    html("summary", {}, "The owner's link"),
    quiet("It can do everything, so open it only on your own devices. Keep a copy, in case you lose this phone."),
    ...invitation(owner, "The owner's link"),
  );
  return [
    quiet(
      forPhones
        ? "A guest can watch and play, but cannot delete anything, or open Decks, Settings or System."
        : ONLY_HERE,
    ),
    ...invitation(guest, "The guests' link"),
    ownersLink,
    actions(
      links.button("Revoke the guests' link", revokeGuests, "Every guest will need the new link. Go on?"),
      links.button(
        "Revoke every link",
        revokeAll,
        "This browser stays in. Every other device and program will need a new link, and so will your bookmark. Go on?",
      ),
    ),
  ];
});

async function revokeGuests() {
  await ask("system/links/guests", DELETE);
  return "The guests' link was revoked. The one above is new.";
}

async function revokeAll() {
  /** @type {Server.Revoked} */
  const { page } = await askJson("system/links", DELETE);
  // Every request is relative to the page's address, so this moves them all to the new one.
  history.replaceState(null, "", `${page}#system`);
  announce("moved");
  return "Every link was revoked. Bookmark this page again, and keep a copy of the new owner's link in place of any that you have noted.";
}
