"""The labelled real photos, read in place, and altered copies of them made in memory."""

import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from setsight.arrays import Array, Pixels
from setsight.vision.load import load_picture

Labels = dict[str, Any]
Alteration = Callable[[Pixels, Labels], tuple[Pixels, Labels]]


def labelled_photos(data: Path) -> Iterator[tuple[Pixels, Labels]]:
    for labels in json.loads((data / "tables/labels.json").read_text()):
        yield load_picture(data / "tables" / labels["file"]).pixels, labels


def _warped(picture: Pixels, labels: Labels, warp: Array, size: tuple[int, int]) -> tuple[Pixels, Labels]:
    def moved(mark: list[Any]) -> list[Any]:
        x, y = cv2.perspectiveTransform(np.array([[mark[:2]]]) * picture.shape[1::-1], warp)[0, 0] / size
        return [x, y, *mark[2:]]

    ground = np.median(picture[::9, ::9], axis=(0, 1)).tolist()
    marks = {key: list(map(moved, labels[key])) for key in ("cards", "ignore")}
    return cv2.warpPerspective(picture, warp, size, borderValue=ground), {**labels, **marks}


def _mirrored(picture: Pixels, labels: Labels) -> tuple[Pixels, Labels]:
    return _warped(picture, labels, np.eye(3)[[1, 0, 2]], picture.shape[:2])


def _turned(picture: Pixels, labels: Labels) -> tuple[Pixels, Labels]:
    size = np.array(picture.shape[1::-1])
    turn = cv2.getRotationMatrix2D(tuple(size / 2), 33, 1)
    grown = np.abs(turn[:, :2]) @ size
    turn[:, 2] += (grown - size) / 2
    return _warped(picture, labels, np.vstack([turn, (0, 0, 1)]), (int(grown[0]), int(grown[1])))


def _tilted(picture: Pixels, labels: Labels) -> tuple[Pixels, Labels]:
    height, width = picture.shape[:2]
    corners = np.array([[(0, 0), (1, 0), (1, 1), (0, 1)], [(0.13, 0), (0.87, 0), (1, 0.75), (0, 0.75)]])
    warp = cv2.getPerspectiveTransform(*(corners * (width, height)).astype(np.float32))
    return _warped(picture, labels, warp, (width, int(0.75 * height)))


def _in_place(change: Callable[[Pixels], Pixels]) -> Alteration:
    return lambda picture, labels: (change(picture), labels)


def _relit(blue: float, green: float, red: float) -> Alteration:
    return _in_place(lambda picture: cv2.transform(picture, np.diag([blue, green, red])))


def _shrunk(picture: Pixels) -> Pixels:
    scale = 800 / max(picture.shape)
    return cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)


def _shadowed(picture: Pixels) -> Pixels:
    y, x = np.ogrid[: picture.shape[0], : picture.shape[1]]
    light = 1 - 0.5 * np.clip(6 * np.sin(9 * (x + 0.6 * y) / picture.shape[1]), 0, 1)
    return (picture * light[..., None].astype(np.float32)).astype(np.uint8)


def _compressed(picture: Pixels) -> Pixels:
    return cv2.imdecode(cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, 25])[1], cv2.IMREAD_COLOR)


ALTERATIONS: dict[str, Alteration] = {
    "as taken": _in_place(lambda picture: picture),
    "mirrored": _mirrored,
    "turned 33 degrees": _turned,
    "tilted further": _tilted,
    "800 px long": _in_place(_shrunk),
    "40% as bright": _relit(0.4, 0.4, 0.4),
    "warm light": _relit(0.65, 0.88, 1.05),
    "cold light": _relit(1.08, 0.92, 0.72),
    "blurred": _in_place(lambda picture: cv2.GaussianBlur(picture, (0, 0), max(picture.shape) / 800)),
    "JPEG quality 25": _in_place(_compressed),
    "bands of shadow": _in_place(_shadowed),
    "130% as bright": _relit(1.3, 1.3, 1.3),
}
