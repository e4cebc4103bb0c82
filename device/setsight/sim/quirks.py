"""What real apps and hobbyists' web games do that the printed deck does not."""

from dataclasses import replace
from itertools import combinations

import cv2
import numpy as np

from setsight.sim.deck import random_ink
from setsight.sim.figures import Figure, are_distinct
from setsight.sim.skin import WHITE, Skin, hsv, is_dark, mixed

_RARE = ("moon", "drop", "club", "bolt", "dome", "trapezium")
_UNNAMED = ("other",) * 5 + ("heart", "star") * 3 + ("blob", "zigzag") * 2 + _RARE
_SIMPLE = {"oval": 8, "rectangle": 6, "diamond": 4, "triangle": 4, "parallelogram": 3, "squiggle": 2, "clover": 2}
_SIMPLE |= {"star": 1, "heart": 1, "other": 2, "zigzag": 1}
# In CIE Lab: between two inks, and between an ink and the paper.
_LEAST_APART, _LEAST_CONTRAST = 32, 24
# In pixels.
_SMALLEST_SYMBOL = 15


def with_quirks(skin: Skin, rng: np.random.Generator) -> Skin:
    """The skin with a few of them, chosen by chance."""
    if rng.random() < 0.06:
        return _frames(_scanned(skin, rng), rng)
    for vary in (_paper, _inks, _figures, _layout, _fills, _frames):
        skin = vary(skin, rng)
    return skin


def as_a_web_page(skin: Skin, rng: np.random.Generator) -> Skin:
    """With what a style sheet makes easily: simple figures, either way round, in a row or a column on any card."""
    kinds = rng.choice(list(_SIMPLE), 3, replace=False, p=np.array([*_SIMPLE.values()]) / sum(_SIMPLE.values()))
    figures = tuple(Figure.random(str(kind), rng) for kind in kinds)
    aspect = float(np.exp(rng.uniform(-0.6, 1.25)))
    stacked, along = rng.random() < (0.75 if aspect < 1 else 0.1), rng.uniform(0.1, 0.27)
    ratio = 1 / aspect if stacked else aspect
    across = min(0.85, along * ratio * rng.choice([1, 1, rng.uniform(0.5, 1), rng.uniform(1, 2.8)]))
    along = min(along, 1.8 * across / ratio, across / ratio * rng.choice([1, 2]))
    stroke = min(along * max(1, ratio), across) * rng.uniform(0.02, 0.14)
    return replace(
        skin,
        figures=figures if are_distinct(figures) else skin.figures,
        aspect=aspect,
        stacked=stacked,
        symbol_size=(along, across),
        pitch=min(along * rng.uniform(1.2, 1.8), max(1.2 * along, (0.9 - along) / 2)),
        spacing=str(rng.choice(["centred", "centred", "even", "outer"])),
        stroke=stroke,
    )


def least_length(skin: Skin) -> int:
    """The card's longer side, in pixels, below which its symbols are too small for a player."""
    sides = np.array(skin.sides)[:: -1 if skin.stacked else 1]
    return round(_SMALLEST_SYMBOL / (sides * skin.symbol_size * skin.figure_scales).min())


def _scanned(skin: Skin, rng: np.random.Generator) -> Skin:
    """Pictures of the printed cards."""
    stacked, along = rng.random() < 0.4, rng.uniform(0.18, 0.23)
    return Skin(
        skin.background,
        tuple(random_ink(color, rng) for color in ("red", "green", "purple")),
        tuple(Figure.random(kind, rng) for kind in ("diamond", "oval", "squiggle")),
        paper=hsv(rng.uniform(0, 360), rng.uniform(0, 0.06), rng.uniform(0.88, 1)),
        aspect=rng.uniform(1.45, 1.7) ** (-1 if stacked else 1),
        corner=rng.uniform(0, 0.1),
        border=skin.border,
        border_color=skin.border_color,
        stacked=stacked,
        symbol_size=(along, rng.uniform(0.65, 0.78)),
        pitch=along * rng.uniform(1.2, 1.4),
        stroke=rng.uniform(0.012, 0.03),
        stripe_angle=90 * stacked,
        stripe_period=rng.uniform(0.02, 0.05),
        stripe_cover=rng.uniform(0.2, 0.45),
        selection_color=skin.selection_color,
        wear=rng.uniform(0.2, 1),
    )


def _paper(skin: Skin, rng: np.random.Generator) -> Skin:
    if is_dark(skin.paper) or rng.random() > 0.2:
        return skin
    paper = hsv(rng.uniform(0, 360), 0.3 * rng.random() ** 2, rng.uniform(0.72, 1))
    return replace(skin, paper=paper, background=WHITE if rng.random() < 0.5 else skin.background)


def _inks(skin: Skin, rng: np.random.Generator) -> Skin:
    """Muted inks, or any three that a player could tell apart."""
    kind = rng.random()
    for _ in range(20 * (kind < 0.45)):
        if kind < 0.25:
            inks = [mixed(skin.paper, ink, rng.uniform(0.3, 1)) for ink in skin.inks]
        else:
            hues = np.sort(rng.uniform(-25, 335, 3)).tolist()
            inks = [hsv(hue, rng.uniform(0.3, 1.3) ** 0.5 / 1.15, min(1, rng.uniform(0.4, 1.2))) for hue in hues]
            if rng.random() < 0.2:
                inks[rng.integers(3)] = hsv(0, 0, abs(is_dark(skin.paper) - 0.55 * rng.random() ** 2))
        paper, *labs = cv2.cvtColor(np.array([[skin.paper, *inks]], np.float32) / 255, cv2.COLOR_BGR2Lab)[0]
        apart = min(np.linalg.norm(first - second) for first, second in combinations(labs, 2))
        if apart > _LEAST_APART and np.linalg.norm(labs - paper, axis=1).min() > _LEAST_CONTRAST:
            return replace(skin, inks=tuple(inks))
    return skin


def _figures(skin: Skin, rng: np.random.Generator) -> Skin:
    share, figures = rng.choice([0, 0.4, 1], p=[0.6, 0.25, 0.15]), skin.figures
    for _ in range(20):
        figures = tuple(Figure.random(str(rng.choice(_UNNAMED)), rng) if rng.random() < share else f for f in figures)
        if are_distinct(figures):
            break
        share, figures = max(share, 0.4), skin.figures
    scales = rng.uniform(rng.choice([1, 1, 0.85, 0.6]), 1, (3, 2)).tolist()
    return replace(
        skin,
        figures=figures,
        figure_scales=tuple((along, across) for along, across in scales),
        turn=rng.uniform(-25, 25) * (rng.random() < 0.05),
        detail=hsv(0, 0, rng.random() < 0.5) if rng.random() < 0.04 else None,
    )


def _layout(skin: Skin, rng: np.random.Generator) -> Skin:
    aspect, stacked, (along, across), pitch = skin.aspect, skin.stacked, skin.symbol_size, skin.pitch
    if rng.random() < 0.22:  # Any card, with its symbols in a row or in a column.
        aspect = float(np.exp(rng.uniform(-0.7, 1)))
        stacked = rng.random() < (0.6 if aspect < 1 else 0.15)
        along = rng.uniform(0.12, 0.28)
        across = min(0.9, along * rng.choice([1, rng.uniform(1, 3)]) * (1 / aspect if stacked else aspect))
        pitch = min(along * rng.uniform(1.05, 1.7), (0.95 - along) / 2)
    if rng.random() < 0.08:  # Nearly as tall as the card.
        across = max(across, min(2 * across, rng.uniform(0.8, 0.95)))
    spacing = (
        str(rng.choice(["leading", "triangle", "triangle", "scattered", "stretched", "stretched"]))
        if rng.random() < 0.18
        else skin.spacing
    )
    # A thick outline must leave the inside of a small symbol open.
    thickest = 0.16 * min(along * max(1, 1 / aspect if stacked else aspect), across)
    stroke = min(
        thickest, rng.choice([skin.stroke, rng.uniform(0.004, 0.012), rng.uniform(0.03, 0.07)], p=[0.7, 0.18, 0.12])
    )
    if rng.random() < 0.2:
        pitch = along
    # Symbols that ran together could not be counted, even by a player.
    pitch = max(pitch, 1.04 * along + stroke * min(1, aspect if stacked else 1 / aspect))
    return replace(
        skin, aspect=aspect, stacked=stacked, symbol_size=(along, across), pitch=pitch, spacing=spacing, stroke=stroke
    )


def _fills(skin: Skin, rng: np.random.Generator) -> Skin:
    if rng.random() < 0.24:
        shading = str(rng.choice(["bands"] * 8 + ["half", "gradient", "checks", "core"]))
        bands = int(rng.choice([1, 1, 2, 2, 3, 4, 5, 6, 7]))
        skin = replace(skin, shading=shading, bands=bands, stripe_cover=rng.uniform(0.15, 0.65))
    elif skin.outline_color is None and rng.random() < 0.1:
        skin = replace(skin, shading="wash")
    elif skin.shading == "lines" and rng.random() < 0.25:
        skin = replace(skin, stripe_cover=rng.uniform(0.08, 0.7), stripe_angle=rng.choice([0, 90, rng.uniform(0, 180)]))
    elif skin.shading == "lines" and rng.random() < 0.3:  # So fine that they blur into a tint.
        skin = replace(skin, stripe_period=rng.uniform(0.015, 0.035), stripe_cover=rng.uniform(0.3, 0.65))
    flat = skin.shading in ("tint", "wash")
    if rng.random() < 0.2:
        opacity = rng.uniform(0.4, 0.9)
        skin = replace(skin, solid_opacity=opacity, stripe_cover=skin.stripe_cover * (opacity if flat else 1))
    elif flat and rng.random() < 0.3:
        skin = replace(skin, stripe_cover=rng.uniform(0.12, 0.68))
    if not flat and skin.shading != "gradient" and rng.random() < 0.08:
        skin = replace(skin, solid_fade=rng.uniform(0.2, 0.6))
    if rng.random() < 0.04:
        skin = replace(skin, open_shading="dots" if flat or skin.shading in ("bands", "half") else None)
    if skin.shading != "wash" and rng.random() < 0.07:
        skin = replace(skin, outline_color=hsv(0, 0, abs(is_dark(skin.paper) - 0.3 * rng.random())))
    if skin.outline_color and skin.open_shading is None:  # Then nothing would show an open card's colour.
        skin = replace(skin, open_shading="core" if skin.shading != "core" else "dots", stroke=min(skin.stroke, 0.025))
    bare_stripes = skin.shading in ("lines", "hatch", "checks") and skin.stripe_cover > 0.3 and rng.random() < 0.15
    return replace(skin, outlined=(rng.random() < 0.85, not bare_stripes), opaque_symbols=rng.random() < 0.4)


def _frames(skin: Skin, rng: np.random.Generator) -> Skin:
    """The card's edge and corners, and the look of a selected card."""
    kind = rng.random()
    if kind < 0.08:
        skin = replace(skin, ink_border=True, border=rng.uniform(0.01, 0.05))
    elif kind < 0.16:
        hairline = mixed(skin.paper, hsv(0, 0, is_dark(skin.paper)), rng.uniform(0.07, 0.3))
        skin = replace(skin, background=skin.paper, border=rng.uniform(0.006, 0.012), border_color=hairline)
    elif kind < 0.26 and not is_dark(skin.paper):
        background = skin.paper if rng.random() < 0.5 else skin.background
        skin = replace(skin, background=background, border=0, shadow=rng.uniform(0.02, 0.08))
    elif kind < 0.34:
        color = hsv(rng.uniform(0, 360), rng.integers(2) * rng.random(), rng.random())
        skin = replace(skin, border=rng.uniform(0.03, 0.07), border_color=color)
    if rng.random() < 0.04:
        x, y = np.abs(rng.integers(2, size=2) - rng.uniform(0.08, 0.13, 2)).tolist()
        skin = replace(skin, key_corner=(x, y))
    kind = rng.random()
    if kind < 0.15:
        return replace(skin, selection=str(rng.choice(["lift", "grow", "dim"])))
    if kind < 0.36:  # Any tint, darker or lighter, that leaves the inks in sight.
        tint = mixed(skin.paper, hsv(rng.uniform(0, 360), rng.random() ** 2, rng.random()), rng.uniform(0.15, 1))
        if np.abs(np.subtract(skin.inks, tint)).max(axis=1).min() > 50:
            return replace(skin, selection="tint", selection_color=tint)
    return replace(skin, selection_width=rng.uniform(0.012, 0.03)) if kind < 0.45 else skin
