"""How the table looks with nothing over it, and so what is over it in a frame. A shadow is no part of that."""

from collections.abc import Sequence
from functools import cached_property

import cv2
import numpy as np

from setsight.arrays import Array, Corners, Pixels
from setsight.table.motion.thumbnail import AROUND, Thumbnail, is_change
from setsight.table.thresholds import Covering, Reaching
from setsight.vision.focus import sharpness


class Background:
    """Two pictures in one light: the table as it was last `laid`, and `bare`. What differs from both has arrived."""

    def __init__(self, now: Thumbnail, things: Sequence[Corners]) -> None:
        """The table under the `things` is guessed until it has been seen."""
        guessed = cv2.inpaint(now.pixels, now.region(things, Covering.RIM).view(np.uint8), 2, cv2.INPAINT_TELEA)
        self._keep(now, now.pixels.astype(np.float32), guessed.astype(np.float32))

    def learn(self, now: Thumbnail, laid: Array, bare: Array | None = None) -> None:
        """Takes the parts of a frame that these masks have."""
        relight, fresh = np.diag(now.gains_since(self.laid)), now.pixels.astype(np.float32)
        planes = [cv2.transform(plane, relight) for plane in self._planes]
        for plane, mask in zip(planes, (laid, bare), strict=True):
            if mask is not None:
                cv2.copyTo(fresh, mask.view(np.uint8), plane)
        self._keep(now, *planes)

    def move(self, warp: Array, now: Thumbnail, arms: Array, things: Sequence[Corners]) -> bool:
        """Moves with the camera. If the frame fits it better unmoved, the cards have moved, and it gives False."""
        size, scale = now.pixels.shape[1::-1], now.scale
        small = np.column_stack([warp[:, :2], warp @ (0.5 / scale, 0.5 / scale, 1) * scale - 0.5])
        is_new = cv2.warpAffine(np.ones(arms.shape, np.uint8), small, size, flags=cv2.INTER_NEAREST) == 0
        *planes, arms = (
            cv2.warpAffine(plane, small, size, borderMode=cv2.BORDER_REPLICATE)
            for plane in (*self._planes, arms.view(np.uint8))
        )
        fresh = (now.pixels / now.gains_since(self.laid)).astype(np.float32)
        if cv2.norm(fresh, planes[0], cv2.NORM_L1) >= cv2.norm(fresh, self._planes[0], cv2.NORM_L1):
            return False
        # What has come into view is taken from the frame, but not where `arms` ran out of the picture.
        is_new &= arms == 0
        for plane, mask in zip(planes, (is_new, is_new & ~now.region(things, Covering.RIM)), strict=True):
            cv2.copyTo(fresh, mask.view(np.uint8), plane)
        self._keep(now, *planes)
        # Each move blurs it, so what has not changed is taken afresh.
        self.learn(now, ~now.changed_since(self.laid, now.gains_since(self.laid)))
        return True

    def _keep(self, like: Thumbnail, *planes: Array) -> None:
        # They are kept as floats, so that the rounding of each change of light does not add up.
        self._planes = planes
        self.laid, self.bare = (Thumbnail(cv2.convertScaleAbs(plane), like.full_size) for plane in planes)


class Foreground:
    """One frame, set against the background, in masks of the thumbnail's size.

    `changed` and `not_bare` are where it is unlike the laid table and the bare one. `differs` and `on_table` are the
    parts of those that are more than shade, and `solid` is where both hold.
    """

    def __init__(self, now: Thumbnail, background: Background, card_side: float) -> None:
        """`card_side` is in the thumbnail's pixels."""
        self.now, self.card_side, self._laid, self._bare = now, card_side, background.laid, background.bare
        self.gains = gains = now.gains_since(background.laid)
        self.changed, self.not_bare = (now.changed_since(one, gains) for one in (background.laid, background.bare))
        self._arrived = cv2.morphologyEx((self.changed & self.not_bare).view(np.uint8), cv2.MORPH_CLOSE, AROUND)
        self.differs = self.changed & now.is_more_than_shade(background.laid, gains, only_now=False)
        self.on_table = self.not_bare & now.is_more_than_shade(background.bare, gains, only_now=True)
        self.solid = self.differs & self.on_table

    @cached_property
    def blobs(self) -> Array:
        """A number for each thing that has arrived. A grey sleeve passes for shade, so outlines are filled."""
        half = 1 + round(Covering.WIDEST_ARM * self.card_side / 2)
        # Without a margin, whatever came near the picture's edge would be joined to it.
        padded = cv2.copyMakeBorder(self.solid.view(np.uint8), half, half, half, half, cv2.BORDER_REPLICATE)
        filled = cv2.morphologyEx(padded, cv2.MORPH_CLOSE, np.ones((2 * half - 1,) * 2, np.uint8))
        return np.asarray(cv2.connectedComponents(cv2.min(filled[half:-half, half:-half], self._arrived))[1])

    @cached_property
    def pieces(self) -> tuple[Array, Array]:
        """The flat indices of the `blobs`' pixels, and the area of each one's blob, in cards."""
        pixels = np.flatnonzero(self.blobs > 0)
        labels = self.blobs.take(pixels)
        return pixels, (np.bincount(labels) / self.card_side**2).take(labels)

    @cached_property
    def with_sleeves(self) -> Array:
        """The `blobs`. A hand that has no arm is joined to the shade around it, which may be a plain sleeve."""
        blobs, (pixels, areas) = self.blobs, self.pieces
        is_arm = areas >= Reaching.LARGEST_HAND
        if not len(hands := pixels[(areas > Covering.LEAST_ON_TABLE) & ~is_arm]):
            return blobs
        around: Array = cv2.connectedComponents(self._arrived)[1]
        joined = np.zeros(around.max() + 1, bool)
        joined[around.take(hands)], joined[around.take(pixels[is_arm])] = True, False
        return np.where(joined.take(around), around + blobs.max(), blobs) if joined.any() else blobs

    @property
    def is_new_scene(self) -> bool:
        """Whether the camera points elsewhere, or the lamps have changed."""
        return bool(self.solid.mean() > Covering.NEW_SCENE or np.abs(np.log(self.gains)).max() > Covering.RELIT)

    def has_loose_thing(self, zone: Array) -> bool:
        """Whether something has been left there, clear of any arm. An arm runs out of the picture."""
        areas = np.bincount(self.blobs[zone & self.solid], minlength=self.blobs.max() + 1)
        areas[rim(self.blobs)] = 0
        return bool(areas.max() > Covering.LEAST_LEFT * self.card_side**2)

    def from_outside(self, cards: Array) -> Array:
        """A mask of all that has arrived, shade too, and runs out of the picture, but not by way of these cards."""
        blobs = cv2.connectedComponents(self._arrived * ~cards)[1]
        return np.asarray(np.isin(blobs, rim(blobs)) & (blobs > 0))

    def occluders(self, laid: Sequence[Corners], places: Sequence[Corners]) -> Array:
        """What newly `laid` cards leave of the `blobs`, if it lies on the table too and not just on cards' `places`."""
        rest = (self.with_sleeves > 0) & ~self.now.region(laid, Covering.RIM)
        count, blobs = cv2.connectedComponents(rest.view(np.uint8))
        areas = np.bincount(blobs[self.solid & ~self.now.region(places, Covering.RIM)], minlength=count)
        # Where cards fill the picture, an arm shows on the table only as it comes in.
        widths = np.bincount(rim(blobs * (self.solid & ~self.now.region(places))), minlength=count)
        is_large = (areas > Covering.LEAST_ON_TABLE * self.card_side**2) | (widths > Reaching.THINNEST * self.card_side)
        is_large &= np.bincount(blobs.ravel()) > Covering.LEAST_HAND * self.card_side**2
        return np.asarray(blobs * is_large.take(np.asarray(blobs, int)))

    def is_cloth(self, region: Array) -> bool:
        """Whether it looks as the bare table did. Glare and darkness look the same with a card there."""
        bare = self._bare.pixels[region]
        tells = len(bare) > Covering.LEAST_IN_VIEW * self.card_side**2 and bare.min(axis=1).max() < Covering.BURNT
        return bool(tells and bare.max() > Covering.BLACK and not is_change(self.not_bare[region]))

    def was_blurred(self, cards: Array) -> bool:
        """Whether the cards of this mask were there before too, as a light patch."""

        def lead(picture: Pixels) -> float:
            coarse = cv2.blur(picture[..., 1], (round(2 * self.card_side) + 1,) * 2)
            return cv2.mean(coarse, cards.view(np.uint8))[0] - cv2.mean(coarse, (~cards).view(np.uint8))[0]

        was_soft = sharpness(self._laid.pixels) < Covering.AS_LIGHT * sharpness(self.now.pixels)
        return was_soft and Covering.STANDING_OUT < Covering.AS_LIGHT * lead(self.now.pixels) < lead(self._laid.pixels)


def rim(plane: Array) -> Array:
    return np.concatenate([plane[0], plane[-1], plane[:, 0], plane[:, -1]])
