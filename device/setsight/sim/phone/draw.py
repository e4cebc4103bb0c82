"""Pictures of the app."""

from functools import lru_cache

import cv2
import numpy as np

from setsight.arrays import Pixels
from setsight.sim.faces import draw_face
from setsight.sim.phone.view import Bounds, Layout, Screen, ShownCard, View
from setsight.sim.skin import FIND_A_SET, Skin

PLATE = (39, 39, 39)
WHITE = (255, 255, 255)
FONT = cv2.FONT_HERSHEY_SIMPLEX
HEADER_Y = 0.053
BLUE, PALE_BLUE = (190, 105, 25), (250, 215, 170)
TINTS = {"tint": (0.86, 0.97, 1.0), "hover": (0.95, 0.95, 0.95)}
DIALOG, DIMMED = Bounds(0.15, 0.38, 0.85, 0.6), 0.5


class Painter:
    """Draws views at one size, and keeps the parts that come again."""

    def __init__(self, size: tuple[int, int], skin: Skin = FIND_A_SET, layout: Layout | None = None) -> None:
        """`layout` is the app's own, for a picture whose shape is not quite the screen's."""
        self.size = size
        self._layout = layout or Layout(size)
        self._background = skin.background
        self._ink = WHITE if sum(skin.background) < 3 * 128 else PLATE
        self._face = lru_cache(maxsize=256)(lambda card, size, selected: draw_face(card, skin, size, selected))
        self._backdrop = lru_cache(maxsize=None)(self._draw_backdrop)

    def draw(self, view: View) -> Pixels:
        picture = self._backdrop(view.screen).copy()
        if view.screen == "board":
            y = HEADER_Y * self._layout.scale
            self._write(picture, f":{view.undealt}", 0.17, y, 0.038, anchor=0)
            self._write(picture, f"{view.clock // 60}:{view.clock % 60:02}", 0.95, y, 0.055, anchor=1)
        elif view.screen == "end":
            self._write(picture, f"{view.clock // 60}' {view.clock % 60:02}\"", 0.5, 0.52, 0.08)
        if slide := round(view.slide * self.size[1]):
            picture = cv2.copyMakeBorder(picture[:-slide], slide, 0, 0, 0, cv2.BORDER_REPLICATE)
        for shown in view.cards:
            self._lay(picture, shown)
        if view.screen == "page":
            self._draw_over_page(picture, view)
        if view.behind:
            cv2.addWeighted(picture, view.progress, self.draw(view.behind), 1 - view.progress, 0, dst=picture)
        return picture

    def _draw_backdrop(self, screen: Screen) -> Pixels:
        width, height = self.size
        picture = np.full((height, width, 3), self._background, np.uint8)
        for label, box in self._layout.buttons[screen].items():
            self._fill(picture, box, PLATE)
            self._write(picture, label, *box.centre, 0.028, ink=WHITE)
        if screen == "menu":
            self._write(picture, "Find a set!", 0.5, 0.15, 0.075)
        elif screen == "board":
            self._draw_deck_icon(picture)
        elif screen == "end":
            self._write(picture, "Found All Sets!", 0.5, 0.29, 0.06)
            self._write(picture, "Time:", 0.5, 0.44, 0.06)
            self._write(picture, "New best time!", 0.5, 0.73, 0.038)
        return picture

    def _draw_over_page(self, picture: Pixels, view: View) -> None:
        if all(shown.box.top > 2 * HEADER_Y for shown in view.cards):
            self._write(picture, f"Sets: {view.score}", 0.05, 1.5 * HEADER_Y, 0.038, anchor=0)
            self._write(picture, f"{view.clock // 60}:{view.clock % 60:02}", 0.95, 1.5 * HEADER_Y, 0.038, anchor=1)
        if view.message:
            cv2.convertScaleAbs(picture, picture, DIMMED)
            self._fill(picture, DIALOG, WHITE)
            self._write(picture, view.message, 0.5, DIALOG.top + 0.05, 0.045, ink=PLATE)
        for label, box in view.buttons:
            self._fill(picture, box, BLUE)
            self._write(picture, label, *box.centre, 0.03, ink=WHITE)

    def _draw_deck_icon(self, picture: Pixels) -> None:
        width, height = self.size
        for lift in (0.012, 0.0, -0.012):
            centre = (0.105 * width, HEADER_Y * self._layout.scale * height + lift * width)
            corners = cv2.boxPoints((centre, (0.085 * width, 0.06 * width), 35)).astype(np.int32)
            cv2.fillConvexPoly(picture, corners, (110, 110, 110), cv2.LINE_AA)
            cv2.polylines(picture, [corners], True, self._ink, 1, cv2.LINE_AA)

    def _lay(self, picture: Pixels, shown: ShownCard) -> None:
        width, height = self.size
        box = shown.box
        size = round((box.right - box.left) * width), round((box.bottom - box.top) * height)
        left, top = round(box.left * width), round(box.top * height)
        right, bottom, line = left + size[0] - 1, top + size[1] - 1, max(1, round(width / 270))
        if shown.mark == "shadow":
            cv2.rectangle(picture, (left, top), (right + 3 * line, bottom + 3 * line), (0, 0, 0), cv2.FILLED)
        under = picture[max(0, top) : max(0, bottom + 1), left : right + 1]
        if under.size:
            face = self._face(shown.card, size, shown.selected)[max(0, -top) :][: under.shape[0], : under.shape[1]]
            opacity = shown.opacity
            under[:] = face if opacity == 1 else cv2.addWeighted(face, opacity, under, 1 - opacity, 0)
            if shown.mark in TINTS:
                under[:] = under * TINTS[shown.mark]
        if shown.mark == "hairline":
            cv2.rectangle(picture, (left, top), (right, bottom), PALE_BLUE, line)

    def _fill(self, picture: Pixels, box: Bounds, color: tuple[int, int, int]) -> None:
        left, top, right, bottom = (max(0, round(share * side)) for share, side in zip(box, self.size * 2, strict=True))
        picture[top:bottom, left:right] = color

    def _write(
        self,
        picture: Pixels,
        text: str,
        x: float,
        y: float,
        capitals: float,
        anchor: float = 0.5,
        ink: tuple[int, int, int] | None = None,
    ) -> None:
        """`capitals` is their height as a share of the width; `anchor` is the share of the text left of `x`."""
        width, height = self.size
        scale, thickness = capitals * width / 22, max(1, round(capitals * width / 9))
        (text_width, _), _ = cv2.getTextSize(text, FONT, scale, thickness)
        origin = round(x * width - anchor * text_width), round(y * height + capitals * width / 2)
        cv2.putText(picture, text, origin, FONT, scale, ink or self._ink, thickness, cv2.LINE_AA)
