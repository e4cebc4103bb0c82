"""What the page asks for about the model: training it, its scores and mistakes, and reading a photo with it."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic import BaseModel
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from setsight.errors import ModelError, PictureError
from setsight.files import printable
from setsight.game import Card
from setsight.game.words import Words
from setsight.table.session import Session
from setsight.teach.install import OR_FORCE
from setsight.teach.labelling import Labelling
from setsight.vision.classifier import Classifier
from setsight.vision.load import Picture
from setsight.vision.model import taught_model_path
from setsight.vision.reader import Reader
from setsight.vision.reading import Reading
from setsight.web.bodies import json_in
from setsight.web.review.routes import in_thread
from setsight.web.review.session import ReviewSession, as_text, crop_id
from setsight.web.review.training import Training
from setsight.web.routes.photos import PhotoRoutes
from setsight.web.task_page import last_answer


class _Start(BaseModel):
    force: bool = False


class TrainingRoutes:
    def __init__(self, session: ReviewSession, training: Training, finish: Callable[[], None]) -> None:
        self._session, self._training, self._finish = session, training, finish
        self._path = taught_model_path(training.workflow.name)
        self._trial = PhotoRoutes(self._read, Session())
        self.routes = [
            Route("/api/training", self._status),
            Route("/api/training", self._start, methods=["POST"]),
            Route("/api/training", self._stop, methods=["DELETE"]),
            Route("/api/finish", self._end, methods=["POST"]),
            *self._trial.routes,
        ]

    def close(self) -> None:
        self._trial.close()

    async def _status(self, request: Request) -> Response:
        return JSONResponse(await in_thread(self._describe))

    async def _start(self, request: Request) -> Response:
        await in_thread(self._training.start, self._session, (await json_in(request, _Start)).force)
        return await self._status(request)

    async def _stop(self, request: Request) -> Response:
        self._training.stop()
        return await self._status(request)

    async def _end(self, request: Request) -> Response:
        def close() -> None:
            with self._session.changing():
                self._session.close()

        await in_thread(close)
        return last_answer(self._finish)

    def _read(self, picture: Picture) -> Reading:
        try:
            return Reader(self._path).read(picture)
        except ModelError as error:
            raise PictureError("there is no model to try: train one first") from error

    def _describe(self) -> dict[str, Any]:
        training, workflow = self._training, self._training.workflow
        with self._session.reading() as labelling:
            changed = self._session.changes > training.after_changes
            # A refusal may have been mended by any change.
            state = "idle" if changed and training.state == "failed" else training.state
            failure = {
                "cause": as_text(training.failure.removesuffix(OR_FORCE)),
                "can_force": training.failure.endswith(OR_FORCE),
                "comparison": _comparison(training.comparison, labelling.words, labelling),
            }
            return {
                "name": workflow.name,
                "state": state,
                "progress": dict(zip(("stage", "done", "total"), training.progress, strict=True)),
                "failure": failure if state == "failed" else None,
                "model": None if state == "running" else _model(self._path, labelling),
                "changed": changed,
                "using_command": workflow.using_command,
                "resuming_command": as_text(workflow.resuming_command),
            }


def _model(path: Path, labelling: Labelling) -> dict[str, Any] | None:
    """From the installed model's own description, so that a later run shows it too."""
    with suppress(ModelError):
        info = Classifier(path).info
        return {
            "path": as_text(str(path)),
            "comparison": _comparison(info.scores.get("comparison"), info.words, labelling),
            "mistakes": _mistakes(info.scores, info.words, labelling),
        }
    return None


def _comparison(comparison: dict[str, Any] | None, words: Words, labelling: Labelling) -> dict[str, Any] | None:
    return comparison and comparison | {"mistakes": _mistakes(comparison, words, labelling)}


def _mistakes(scores: dict[str, Any], words: Words, labelling: Labelling) -> list[dict[str, Any]]:
    """Those whose crop is still in the dataset."""
    crops = {printable(name): name for name in labelling.store.paths}
    return [
        {"id": crop_id(crops[one["file"]]), "read": one["read"] and str(words.label(Card.parse(one["read"])))}
        for one in scores.get("mistakes", ())
        if one["file"] in crops
    ]
