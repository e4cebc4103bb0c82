"""What cards lie on."""

from collections.abc import Callable

import cv2
import numpy as np

from setsight.arrays import Array, Pixels
from setsight.sim.noise import Size, random_blob, random_color, smooth_noise

PAPER_WHITE = 235


def _tinted(color: list[float], shade: Array) -> Pixels:
    return cv2.merge([cv2.convertScaleAbs(shade, alpha=channel, beta=channel) for channel in color])


def _pale(rng: np.random.Generator) -> list[float]:
    return (PAPER_WHITE * rng.uniform(0.84, 1.04) * rng.uniform(0.96, 1.02, 3)).tolist()


def _plain(rng: np.random.Generator, size: Size) -> Pixels:
    return _tinted(random_color(rng, rng.uniform(0, 0.7)), 0.04 * smooth_noise(rng, size, 6))


def _dark(rng: np.random.Generator, size: Size) -> Pixels:
    return _tinted((rng.uniform(10, 55) * rng.uniform(0.85, 1.15, 3)).tolist(), 0.1 * smooth_noise(rng, size, 300))


def _white(rng: np.random.Generator, size: Size) -> Pixels:
    return _tinted(_pale(rng), 0.008 * smooth_noise(rng, size, rng.uniform(4, 200)))


def _wood(rng: np.random.Generator, size: Size) -> Pixels:
    red = rng.uniform(70, 225)
    green = red * rng.uniform(0.55, 0.85)
    grain = _grain(rng, size)
    return _tinted([green * rng.uniform(0.5, 0.85), green, red], grain)


def _pale_wood(rng: np.random.Generator, size: Size) -> Pixels:
    """Birch or maple, nearly as light as a card."""
    red = PAPER_WHITE * rng.uniform(0.92, 1)
    return _tinted([red * rng.uniform(0.72, 0.84), red * rng.uniform(0.88, 0.94), red], _grain(rng, size))


def _grain(rng: np.random.Generator, size: Size) -> Array:
    along, across = rng.uniform(3, 14), rng.uniform(50, 260)
    bumps = (along, across) if rng.random() < 0.5 else (across, along)
    return rng.uniform(0.03, 0.12) * smooth_noise(rng, size, *bumps) + 0.05 * smooth_noise(rng, size, 7)


def _carpet(rng: np.random.Generator, size: Size) -> Pixels:
    pile = rng.uniform(0.06, 0.25) * smooth_noise(rng, size, rng.uniform(90, 450))
    return _tinted(random_color(rng, 0.35), pile + 0.06 * smooth_noise(rng, size, 20))


def _marble(rng: np.random.Generator, size: Size) -> Pixels:
    field = smooth_noise(rng, size, rng.uniform(6, 30)) + 0.3 * smooth_noise(rng, size, 70)
    veins = np.exp(-np.abs(field) * np.float32(rng.uniform(3, 14)))
    if rng.random() < 0.5:
        return _tinted(_pale(rng), -rng.uniform(0.15, 0.6) * veins)
    return _tinted(rng.uniform(35, 70, 3).tolist(), rng.uniform(0.5, 2) * veins)


def _terrazzo(rng: np.random.Generator, size: Size) -> Pixels:
    ground = np.array(_pale(rng))
    surface = _tinted(ground.tolist(), 0.03 * smooth_noise(rng, size, 250))
    largest, vividness = max(size) * rng.uniform(0.012, 0.04), rng.uniform(0.02, 0.2)
    for centre in rng.random((int(rng.integers(150, 700)), 2)) * size:
        stone = ground * rng.uniform(0.5, 1) * (1 + vividness * rng.uniform(-1, 1, 3))
        cv2.fillPoly(surface, [random_blob(rng, centre, largest * rng.uniform(0.2, 1))], stone.tolist(), cv2.LINE_AA)
    return surface


def _floral(rng: np.random.Generator, size: Size) -> Pixels:
    surface = _white(rng, size) if rng.random() < 0.7 else _plain(rng, size)
    palette = np.array([random_color(rng, rng.uniform(0.2, 1)) for _ in range(3)])
    for flower in rng.random((int(rng.integers(10, 45)), 2)) * size:
        radius, color = max(size) * rng.uniform(0.012, 0.05), rng.choice(palette)
        for _ in range(rng.integers(1, 9)):
            petal = random_blob(rng, flower + rng.normal(0, radius, 2), radius, rng.uniform(0.05, 0.4))
            cv2.fillPoly(surface, [petal], (color + (240 - color) * rng.uniform(0, 0.8)).tolist(), cv2.LINE_AA)
            if rng.random() < 0.3:
                cv2.polylines(surface, [petal], True, (color * 0.7).tolist(), 2, cv2.LINE_AA)
    return surface


def _cloth(rng: np.random.Generator, size: Size) -> Pixels:
    """Checks, stripes, tiles or polka dots, at an angle."""
    cell = 64
    tile = np.full((cell, cell, 3), np.minimum(_pale(rng), 255), np.uint8)
    color, band = np.array(random_color(rng)), int(rng.integers(2, 36))
    kind = rng.integers(3)
    if kind == 0:
        cv2.circle(tile, (cell // 2, cell // 2), 6 + band // 2, color.tolist(), -1, cv2.LINE_AA)
    else:
        tile[:band] = (tile[:band] + color) / 2
    if kind == 2:
        tile[:, :band] = (tile[:, :band] + color) / 2
    turn = cv2.getRotationMatrix2D((0, 0), rng.uniform(0, 180), max(size) / cell / rng.uniform(6, 36))
    turn[1] *= rng.uniform(0.6, 1)
    return cv2.warpAffine(tile, turn, size, borderMode=cv2.BORDER_WRAP)


def _poster(rng: np.random.Generator, size: Size) -> Pixels:
    """A jumble of panels, lines and spots at every scale, like a printed place mat or the room beyond the table."""
    surface = _plain(rng, size)
    vividness = rng.uniform(0.05, 0.6)
    for scale in np.geomspace(0.4, 0.015, int(rng.integers(30, 160))) * max(size):
        centre, color, kind = rng.random(2) * size, random_color(rng, vividness), rng.random()
        shape = (tuple(centre), tuple(scale * rng.uniform(0.15, 1, 2)), rng.uniform(0, 180))
        if kind < 0.4:
            cv2.fillPoly(surface, [cv2.boxPoints(shape).astype(np.int32)], color, cv2.LINE_AA)
        elif kind < 0.6:
            cv2.fillPoly(surface, [random_blob(rng, centre, scale / 2, 0.5)], color, cv2.LINE_AA)
        else:
            start, step, reach = centre, rng.normal(0, 12, 2), rng.normal(0, 3 * scale + 60, 2)
            for _ in range(rng.integers(1, 12)):
                start, reach = start + step, reach + rng.normal(0, 8, 2)
                ends = np.array([start - reach, start + reach], np.int32)
                cv2.polylines(surface, [ends], False, color, int(rng.integers(1, 4)), cv2.LINE_AA)
    grain = _tinted([128] * 3, 0.05 * smooth_noise(rng, size, 200, rng.uniform(20, 200)))
    return cv2.GaussianBlur(cv2.multiply(surface, grain, scale=1 / 128), (0, 0), rng.uniform(0.4, 2.5))


SURFACES: dict[str, Callable[[np.random.Generator, Size], Pixels]] = {
    "plain": _plain,
    "dark": _dark,
    "white": _white,
    "wood": _wood,
    "carpet": _carpet,
    "marble": _marble,
    "terrazzo": _terrazzo,
    "floral": _floral,
    "cloth": _cloth,
    "poster": _poster,
}
"""Those that random scenes choose from. Adding one changes the scene of every seed."""
NAMED_SURFACES = SURFACES | {"pale wood": _pale_wood}
