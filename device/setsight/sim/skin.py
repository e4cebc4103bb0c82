"""How an app draws its cards."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from setsight.sim.deck import Bgr, random_ink
from setsight.sim.figures import Figure, are_distinct

WHITE = (255.0, 255.0, 255.0)
_FIGURE_SETS = {
    ("diamond", "oval", "squiggle"): 0.45,
    ("rectangle", "oval", "triangle"): 0.22,
    ("diamond", "oval", "rectangle"): 0.13,
    ("diamond", "oval", "triangle"): 0.05,
    ("rectangle", "oval", "squiggle"): 0.03,
    ("diamond", "other", "other"): 0.06,
    ("other", "oval", "other"): 0.06,
}
# Hues in degrees that stand for red, green and purple where an app has inks of its own.
_HUE_SETS = ((0, 125, 220), (0, 125, 220), (2, 40, 208), (335, 45, 200), (350, 175, 265), (28, 140, 270), (0, 215, 285))


@dataclass(frozen=True)
class Skin:
    """Sizes are shares of the card's shorter side, except where they are said to be along its line of symbols."""

    background: Bgr
    inks: tuple[Bgr, ...]
    figures: tuple[Figure, ...] = (Figure("diamond"), Figure("oval"), Figure("squiggle"))
    paper: Bgr = WHITE
    paper_fade: float = 0
    """How much darker the paper is at the bottom, out of 255."""
    aspect: float = 1.56
    """The card's width over its height."""
    corner: float = 0
    border: float = 0
    border_color: Bgr = (0, 0, 0)
    stacked: bool = False
    """Whether symbols lie one above another."""
    symbol_size: tuple[float, float] = (0.22, 0.7)
    """As shares of the card, along the line of symbols and across it."""
    pitch: float = 0.28
    spacing: str = "centred"
    """centred; outer, where two use the first and last places; even; stretched, where fewer are larger; diagonal;
    leading, from the first place on; triangle; or scattered."""
    stroke: float = 0.03
    outline_color: Bgr | None = None
    """Where it is not the ink's."""
    shading: str = "lines"
    """lines, hatch, dots, checks, rings, tint, wash (a tint with no outline), bands (a few broad stripes), half,
    gradient, or core (a small copy of the symbol inside it)."""
    stripe_angle: float = 0
    stripe_period: float = 0.075
    stripe_cover: float = 0.4
    selection: str = "frame"
    """frame, dashes, tint, dim, or what only a whole screen shows: glow (a frame outside the card), lift, or grow."""
    selection_color: Bgr = (1, 129, 1)
    selection_width: float = 0.08
    solid_opacity: float = 1
    """Of a solid symbol's inside. Its outline keeps the full ink."""
    solid_fade: float = 0
    """The share of that opacity which is lost from one side of the symbol to the other."""
    bands: int = 2
    open_shading: str | None = None
    """For an app whose third fill is another pattern."""
    outlined: tuple[bool, bool] = (True, True)
    """Whether solid symbols, and striped ones, have an outline."""
    opaque_symbols: bool = False
    """Whether a symbol keeps the plain paper inside it on a tinted card."""
    figure_scales: tuple[tuple[float, float], ...] = ((1, 1),) * 3
    """Each figure's own share of `symbol_size`."""
    turn: float = 0
    """Of each symbol, in degrees."""
    detail: Bgr | None = None
    """The colour of small marks on each symbol, like an emoji's eyes or gloss."""
    ink_border: bool = False
    """Whether the border is in the card's own ink."""
    shadow: float = 0
    """How far a card's shadow spreads on a whole screen."""
    key_corner: tuple[float, float] | None = None
    """Where each card shows the letter of its keyboard shortcut, as shares of its width and height."""
    wear: float = 0
    """From 0 to 1: how far each card differs in colour, place and grain, as scans of real cards do."""

    @property
    def sides(self) -> tuple[float, float]:
        """The card's width and height, as shares of its longer side."""
        return min(self.aspect, 1), min(1 / self.aspect, 1)


FIND_A_SET = Skin(
    background=(49, 47, 49),
    inks=((3, 1, 245), (51, 102, 0), (139, 45, 99)),
    aspect=1.88,
    symbol_size=(0.23, 0.77),
    spacing="outer",
)


def random_skin(rng: np.random.Generator, standard: bool = False) -> Skin:
    """A made-up app, or now and then "Find a set!". A `standard` one keeps the deck's own three shapes and colours."""
    if rng.random() < 0.03:
        figures = tuple(Figure.random(figure.kind, rng) for figure in FIND_A_SET.figures)
        return replace(FIND_A_SET, figures=figures, stroke=rng.uniform(0.02, 0.045))
    dark = rng.random() < 0.2
    paper = _grey(rng.uniform(10, 75), 8, rng) if dark else WHITE if rng.random() < 0.6 else _grey(242, 6, rng)
    background = _background(paper, dark, rng)
    faint = np.abs(np.subtract(paper, background)).max() < 8
    aspect = float(np.exp(rng.choice([1, 1, -1]) * rng.uniform(0.15, 0.72))) if rng.random() < 0.93 else 1.0
    stacked = (aspect < 1) != (rng.random() < (0.5 if aspect == 1 else 0.05))
    kinds = list(_FIGURE_SETS)[0 if standard else rng.choice(len(_FIGURE_SETS), p=list(_FIGURE_SETS.values()))]
    along = rng.uniform(0.12, 0.3)
    # In pixels, squares and triangles are about as wide as high, and the standard symbols twice as high.
    slim = rng.uniform(0.9, 1.15) if "squiggle" not in kinds and rng.random() < 0.7 else rng.uniform(1.4, 2.7)
    shading = str(rng.choice(["lines"] * 7 + ["tint"] * 3 + ["wash", "wash", "hatch", "dots", "rings"]))
    selection = str(rng.choice(["frame", "frame", "tint", "tint", "glow", "dashes"]))
    return Skin(
        background=background,
        inks=_inks(rng, dark, standard or rng.random() < 0.55),
        figures=_figures(kinds, rng),
        paper=paper,
        paper_fade=rng.uniform(0, 16) * (rng.random() < 0.15),
        aspect=aspect,
        corner=rng.uniform(0, 0.18) * (rng.random() < 0.7),
        border=rng.uniform(0.008, 0.04) * (faint or rng.random() < 0.35),
        border_color=_grey(rng.uniform(100, 220) if dark else rng.uniform(0, 215), 6, rng),
        stacked=stacked,
        symbol_size=(along, min(along * slim * (1 / aspect if stacked else aspect), rng.uniform(0.7, 0.88))),
        pitch=min(along * rng.uniform(1.15 if "rectangle" in kinds else 1.02, 1.55), (0.95 - along) / 2),
        spacing=str(
            rng.choice(["centred"] * 12 + ["outer"] * 3 + ["even", "even", "stretched", "stretched", "diagonal"])
        ),
        stroke=float(np.exp(rng.uniform(np.log(0.008), np.log(0.05)))) * min(1, along / 0.18),
        outline_color=(0, 0, 0) if not dark and shading != "wash" and rng.random() < 0.03 else None,
        shading=shading,
        stripe_angle=float(rng.choice([0, 0, 90, 90, 45, 135])),
        stripe_period=rng.uniform(0.025, 0.11) * min(1, along / 0.2),
        stripe_cover=rng.uniform(0.18, 0.58),
        selection=selection,
        selection_color=_highlight(selection, dark, rng),
        selection_width=rng.uniform(0.03, 0.09),
    )


def hsv(hue: float, saturation: float, value: float) -> Bgr:
    color = np.array([[[hue % 360, saturation, value]]], np.float32)
    blue, green, red = cv2.cvtColor(color, cv2.COLOR_HSV2BGR).ravel() * 255
    return float(blue), float(green), float(red)


def is_dark(color: Bgr) -> bool:
    return sum(color) < 380


def mixed(paper: Bgr, ink: Bgr, opacity: float) -> Bgr:
    blue, green, red = np.add(paper, np.subtract(ink, paper) * opacity).tolist()
    return blue, green, red


def _grey(level: float, tint: float, rng: np.random.Generator) -> Bgr:
    blue, green, red = np.clip(level + rng.normal(0, tint, 3), 0, 255).tolist()
    return blue, green, red


def _background(paper: Bgr, dark: bool, rng: np.random.Generator) -> Bgr:
    if rng.random() < 0.15:
        return paper
    if dark:
        return _grey(rng.uniform(0, 45), 4, rng)
    if rng.random() < 0.5:
        return _grey(rng.uniform(0, 70) if rng.random() < 0.5 else rng.uniform(200, 250), 3, rng)
    return hsv(rng.uniform(0, 360), rng.uniform(0.1, 0.9), rng.uniform(0.2, 0.95))


def _inks(rng: np.random.Generator, dark: bool, standard: bool) -> tuple[Bgr, ...]:
    if standard and not dark and rng.random() < 0.5:
        return tuple(random_ink(color, rng) for color in ("red", "green", "purple"))
    hues = (0, 125, 282) if standard else _HUE_SETS[rng.integers(len(_HUE_SETS))]
    inks = [
        hsv(
            hue + rng.normal(0, 3 + 7 * (hue in (125, 282))),
            rng.uniform(0.55, 1),
            rng.uniform(0.8 if dark else 0.45, 1),
        )
        for hue in hues
    ]
    if not standard and not dark and rng.random() < 0.06:
        inks[2] = _grey(rng.uniform(0, 60), 1, rng)
    return tuple(inks)


def _highlight(selection: str, dark: bool, rng: np.random.Generator) -> Bgr:
    if selection != "tint":
        return hsv(rng.uniform(0, 360), rng.uniform(0.6, 1), rng.uniform(0.6, 1))
    if dark:
        return hsv(rng.uniform(0, 360), rng.uniform(0.3, 0.8), rng.uniform(0.35, 0.5))
    return hsv(rng.choice([50, 45, 130, 205]) + rng.normal(0, 10), rng.uniform(0.15, 0.6), rng.uniform(0.8, 1))


def _figures(kinds: tuple[str, ...], rng: np.random.Generator) -> tuple[Figure, ...]:
    """Two odd figures can come out alike, and no player could tell those cards apart."""
    while not are_distinct(figures := tuple(Figure.random(kind, rng) for kind in kinds)):
        pass
    return figures
