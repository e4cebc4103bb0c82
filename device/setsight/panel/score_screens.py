"""The scores on the LCD: a strip during the game, an open question, and the winner at its end."""

import unicodedata
from dataclasses import replace

from setsight.arrays import Pixels
from setsight.panel.canvas import BLACK, GOLD, PALE, SLATE, WHITE, Box, fill, shortened, write
from setsight.panel.faces import seen_face
from setsight.panel.question import Menu
from setsight.panel.score_wording import question_words, result
from setsight.table.game import Claim
from setsight.table.state import TableState


def with_drawable_names(state: TableState) -> TableState:
    """The font has only Latin letters, so any other name gives way to the player's number."""
    game = state.game
    players = enumerate(game.players, 1)
    numbered = {player: f"Player {number}" for number, player in players if not _is_latin(game.names[player])}
    return replace(state, game=replace(game, names={**game.names, **numbered})) if numbered else state


def _is_latin(name: str) -> bool:
    return all(char.isascii() or unicodedata.combining(char) for char in unicodedata.normalize("NFKD", name))


def draw_scores(strip: Pixels, state: TableState) -> None:
    width = strip.shape[1] // len(state.scores)
    for place, (name, points) in enumerate(state.scores.items()):
        words = f"{shortened(name, width - 26, 15)} {'?' if points is None else points}"
        write(strip, Box(place * width + 3, 0, width - 6, len(strip)), words, WHITE, 15)


def draw_prompt(strip: Pixels, claim: Claim) -> None:
    write(strip, Box(4, 0, strip.shape[1] - 8, len(strip)), f"{question_words(claim)} Press Next", GOLD, 16)


def draw_menu(stage: Pixels, menu: Menu, state: TableState) -> None:
    """The question and its cards, above a box for each answer."""
    height, width = stage.shape[:2]
    write(stage, Box(6, 2, width - 12, 28), question_words(menu.claim), GOLD, 24)
    columns = 2 if len(menu.answers) <= 4 else 3
    rows, pitch = -(-len(menu.answers) // columns), 29
    cards, top = menu.claim.likely_cards, height - rows * pitch - 2
    card_height = min(top - 38, 96)
    card_width = round(0.8 * card_height)
    for place, card in enumerate(cards):
        box = Box(
            (width - len(cards) * (card_width + 8)) // 2 + place * (card_width + 8) + 4, 33, card_width, card_height
        )
        fill(stage, box, seen_face(state.game.seen(card), card_width, card_height, state.symbols))
    for place, (words, _) in enumerate(menu.answers):
        row, column = divmod(place, columns)
        box = Box(column * width // columns + 3, top + row * pitch, width // columns - 6, pitch - 3)
        paper, ink = (GOLD, BLACK) if place == menu.marked else (SLATE, WHITE)
        fill(stage, box, paper)
        write(stage, box.grown(-2), shortened(words, box.width - 4, 19), ink, 19)


def draw_result(stage: Pixels, state: TableState) -> None:
    height, width = stage.shape[:2]
    game = state.game
    ranked = sorted(game.scores.items(), key=lambda item: -item[1])
    pitch = min(32, (height - 56) // len(ranked))
    top = (height - 50 - pitch * len(ranked)) // 2
    write(stage, Box(6, top, width - 12, 44), shortened(result(game) or "", width - 12, 34), GOLD, 34)
    for number, (name, points) in enumerate(ranked):
        y, size, color = top + 50 + pitch * number, round(0.8 * pitch), WHITE if name in game.winners else PALE
        write(stage, Box(30, y, width - 110, pitch), shortened(name, width - 110, size), color, size, centred=False)
        write(stage, Box(width - 74, y, 44, pitch), str(points), color, size)
