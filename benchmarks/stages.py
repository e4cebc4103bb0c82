"""Splits a read's time between its stages, by timing the functions that do them."""

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pkgutil import resolve_name
from typing import Any
from unittest.mock import patch

STAGES = {
    "shrinking": ("pyramid.Pyramid.level_for", "pyramid.Pyramid.with_area"),
    "the locator's network": ("photo.locator.Locator.maps",),
    "the rest of locating": ("photo.locator.Locator.locate",),
    "outlines": ("photo.candidates.trace_outlines",),
    "cropping and normalising": ("photo.candidates.crop_cards", "photo.candidates.paper_white", "classifier.normalise"),
    "the classifier's network": ("classifier.Classifier._run",),
    "the rest": ("reader.Reader.read",),
}


@contextmanager
def timed_stages() -> Iterator[Callable[[], dict[str, float]]]:
    """Gives a function that takes each stage's milliseconds since its last call, less those of the stages inside it."""
    spent = dict.fromkeys(STAGES, 0.0)

    def timed(stage: str, original: Callable[..., Any]) -> Callable[..., Any]:
        def call(*arguments: Any) -> Any:
            start, counted = time.perf_counter(), sum(spent.values())
            result = original(*arguments)
            spent[stage] += 1000 * (time.perf_counter() - start) - (sum(spent.values()) - counted)
            return result

        return call

    def take() -> dict[str, float]:
        taken = dict(spent)
        spent.update(dict.fromkeys(STAGES, 0.0))
        return taken

    with ExitStack() as patches:
        for stage, names in STAGES.items():
            for name in (f"setsight.vision.{name}" for name in names):
                patches.enter_context(patch(name, timed(stage, resolve_name(name))))
        yield take
