// The offer to teach a deck or to switch to one, when the cards on the table or in a photo are of another deck.

import { askJson, keepAsking, pause, reasonFor } from "./api.js";
import { teachNewDeck, useDeck } from "./decks.js";
import { button, byId, html, say } from "./dom.js";
import { changed, onTable, state } from "./state.js";
import { addTable } from "./teach-pictures.js";

const OFFER_MS = 700;

/**
 * Gives the function that shows an offer in the box. `teach` gives the picture to a new deck, and `switched` follows
 * a switch.
 * @param {HTMLElement} box @param {() => unknown} teach @returns {(offer?: Server.Offer | null) => void}
 */
export function offerBox(box, teach, switched = () => {}) {
  const words = html("p", { role: "status" });
  const accept = button("", act, { class: "primary" });
  box.append(words, accept);

  async function act() {
    if (!accept.value) return teachNewDeck(teach);
    try {
      if (await useDeck(accept.value)) switched();
    } catch (error) {
      say(words, `Not switched: ${reasonFor(error)}`);
    }
  }

  return (offer) => {
    const deck = offer?.switch_to ?? "";
    const title = deck === "table" ? "the standard deck" : deck;
    [box.hidden, accept.value] = [!offer, deck];
    box.closest("main")?.classList.toggle("offered", !!offer);
    say(words, deck ? `These cards are of ${title}.` : "setsight does not know this deck yet.");
    say(accept, deck ? "Switch to it" : "Teach this deck");
  };
}

const showOffer = offerBox(byId("offer"), addTable);

async function followOffer() {
  /** @type {Server.Offer | null} */
  const offer = await askJson("offer");
  showOffer(state.table?.other_deck ? offer : null);
  await pause(OFFER_MS);
}

onTable((table) => (changed("offer", table.decks) || !table.other_deck) && showOffer(null));
// Only while it can be seen, since setsight then tries every deck.
keepAsking(followOffer, { wanted: () => state.about?.owner && state.table?.other_deck && !byId("live").hidden });
