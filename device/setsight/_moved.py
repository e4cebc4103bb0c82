"""Keeps the first release's imports working: one table of what has moved, and the import hook that serves it.

When you move or rename a name that has been released, add a row. The rows have four forms:

    "old.module": "new.module"
    "old.module:name": "new.module:name"
    "old.module:Class.member": "new.module:Class.member", or a function that takes the instance first
    "old.module:function(parameter)": "new_parameter", and likewise for a class or a method
"""

import inspect
import re
import sys
import warnings
from collections.abc import Callable, Sequence
from functools import wraps
from importlib import import_module
from importlib.machinery import ModuleSpec
from operator import attrgetter
from pkgutil import resolve_name
from types import ModuleType
from typing import Any

MOVED = {
    "setsight.cli.appliance": "setsight.app.appliance",
    "setsight.cli.appliance:run_appliance": "setsight.cli.watch:run_appliance",
    "setsight.cli.browser": "setsight.web.invitation",
    "setsight.cli.browser_demo": "setsight.app.demo",
    "setsight.cli.browser_demo:run_demo": "setsight.cli.demo:run_demo",
    "setsight.cli.destinations": "setsight.app.output_paths",
    "setsight.cli.doctor.checkup": "setsight.app.doctor.checkup",
    "setsight.cli.doctor.finding": "setsight.app.doctor",
    "setsight.cli.doctor.phone": "setsight.app.doctor.phone",
    "setsight.cli.doctor.sight": "setsight.app.doctor.camera_and_model",
    "setsight.cli.doctor.wiring": "setsight.app.doctor.wiring",
    "setsight.cli.evaluation_report": "setsight.dataset.report",
    "setsight.cli.events": "setsight.app.appliance",
    "setsight.cli.filming": "setsight.table.stills",
    "setsight.cli.filming:good_frames": "setsight.sources.filters:good_frames",
    "setsight.cli.filming:open_source_or_phone": "setsight.sources.by_name:open_source_or_phone",
    "setsight.cli.filming:without_repeats": "setsight.sources.filters:without_repeats",
    "setsight.cli.maths": "setsight.cli",
    "setsight.cli.maths:COMMANDS": "setsight.cli:MATHS_COMMANDS",
    "setsight.cli.maths.charts": "setsight.app.charts",
    "setsight.cli.maths.count": "setsight.cli.count",
    "setsight.cli.maths.odds_tables": "setsight.game.text_tables",
    "setsight.cli.maths.output": "setsight.cli.terminal",
    "setsight.cli.maths.output:aligned": "setsight.game.text_tables:aligned",
    "setsight.cli.maths.reach": "setsight.cli.reach",
    "setsight.cli.maths.sets": "setsight.cli.sets",
    "setsight.cli.maths.stats": "setsight.cli.stats",
    "setsight.cli.options:settings_for": "setsight.config.load:settings_for",
    "setsight.cli.play.output": "setsight.cli.play_output",
    "setsight.cli.play.output:Output": "setsight.cli.play_output:PlayOutput",
    "setsight.cli.play.runs": "setsight.app.play",
    "setsight.cli.screenshots": "setsight.sources.phone",
    "setsight.cli.signals": "setsight.app.signals",
    "setsight.cli.solve:expand": "setsight.vision.saving:photos_at",
    "setsight.cli.sources": "setsight.sources.by_name",
    "setsight.cli.sources:OpenSource": "setsight.sources.frame:OpenSource",
    "setsight.cli.sources:SimulatedSource": "setsight.sources.simulated:SimulatedSource",
    "setsight.cli.teach.course": "setsight.teach.workflow",
    "setsight.cli.teach.course:Course": "setsight.teach.workflow:Workflow",
    "setsight.cli.teach.course:Course.review": "setsight.cli.teach:review_labels",
    "setsight.cli.teach.course:Course.train": "setsight.cli.teach:train_and_install",
    "setsight.cli.teach.install": "setsight.teach.install",
    "setsight.cli.teach.pictures": "setsight.teach.pictures",
    "setsight.cli.teach.summary": "setsight.teach.workflow",
    "setsight.cli.teach.summary:check_labels(lesson)": "labelling",
    "setsight.cli.teach.summary:summarise": "setsight.cli.teach:summarise",
    "setsight.cli.teach.summary:summarise(lesson)": "labelling",
    "setsight.cli.training_run": "setsight.cli.train",
    "setsight.cli.training_run:NEEDS_EXTRA": "setsight.teach.install:NEEDS_EXTRA",
    "setsight.cli.training_run:can_train": "setsight.teach.install:can_train",
    "setsight.cli.web": "setsight.web.invitation",
    "setsight.cli.web:RealTimeReplay": "setsight.sources.filters:RealTimeReplay",
    "setsight.cli.web_options": "setsight.cli.options",
    "setsight.cli.web_options:CommandWithWeb": "setsight.cli.watch:CommandWithWeb",
    "setsight.dataset.enough": "setsight.dataset.folders",
    "setsight.dataset.evaluation:Answer": "setsight.dataset.evaluation:Classified",
    "setsight.dataset.folders:LabelledCrop.load(screens)": "medium",
    "setsight.dataset.folders:as_model_input": "setsight._moved:_as_model_input",
    "setsight.dataset.gathering": "setsight.teach.collection",
    "setsight.dataset.gathering:Gatherer": "setsight.teach.collection:CropCollector",
    "setsight.dataset.gathering:Gatherer(screens)": "medium",
    "setsight.dataset.harvest": "setsight.teach.extraction",
    "setsight.dataset.label_file": "setsight.teach.label_file",
    "setsight.dataset.lesson": "setsight.teach.labelling",
    "setsight.dataset.lesson:Lesson": "setsight.teach.labelling:Labelling",
    "setsight.dataset.proposals": "setsight.teach.clustering",
    "setsight.dataset.proposals:find_disputed(traits)": "features",
    "setsight.dataset.proposals:find_repeats(traits)": "features",
    "setsight.dataset.proposals:propose(traits)": "features",
    "setsight.dataset.traits": "setsight.teach.features",
    "setsight.dataset.traits:Traits": "setsight.teach.features:Features",
    "setsight.dataset.traits:measure(screens)": "medium",
    "setsight.dataset.vocabulary": "setsight.teach.vocabulary",
    "setsight.panel.backend": "setsight.panel.drivers.pins",
    "setsight.panel.buttons": "setsight.panel.workers",
    "setsight.panel.layout": "setsight.panel.spots",
    "setsight.panel.link": "setsight.panel.qr_code",
    "setsight.panel.parts:named_failure": "setsight.panel.drivers.pins:named_failure",
    "setsight.panel.pattern": "setsight.panel.wiring_pattern",
    "setsight.panel.spi": "setsight.panel.drivers.lcd",
    "setsight.panel.workers:Clock": "setsight.panel.workers:WorkerClock",
    "setsight.phone.adb.device:Device": "setsight.phone.adb.device:AdbDevice",
    "setsight.phone.adb.focus": "setsight.phone.adb.foreground",
    "setsight.phone.adb.scrcpy.locate": "setsight.phone.adb.scrcpy.server",
    "setsight.phone.adb.scrcpy.server:Server": "setsight.phone.adb.scrcpy.server:ScrcpyServer",
    "setsight.phone.adb.scrcpy.video": "setsight.phone.adb.fast",
    "setsight.phone.adb.screencap": "setsight.phone.adb.base",
    "setsight.phone.adb.stream:Stream": "setsight.phone.adb.stream:AdbStream",
    "setsight.phone.adviser": "setsight.phone.dry_run",
    "setsight.phone.adviser:Adviser": "setsight.phone.dry_run:DryRun",
    "setsight.phone.board:Board": "setsight.phone.board:ScreenBoard",
    "setsight.phone.board:Board.of(sight)": "result",
    "setsight.phone.board:Place": "setsight.phone.board:ScreenCard",
    "setsight.phone.eyes": "setsight.phone.capture",
    "setsight.phone.eyes:Eyes": "setsight.phone.capture:Capture",
    "setsight.phone.eyes:Eyes.glance": "setsight.phone.capture:Capture.poll",
    "setsight.phone.eyes:Read": "setsight.phone.capture:ReadScreen",
    "setsight.phone.game:Game(eyes)": "capture",
    "setsight.phone.game:Game(pace)": "timing",
    "setsight.phone.lobby": "setsight.phone.start",
    "setsight.phone.lobby:Lobby": "setsight.phone.start:GameStarter",
    "setsight.phone.lobby:Lobby(eyes)": "capture",
    "setsight.phone.lobby:NO_SET_HERE": "setsight.phone.stops:NO_SET_HERE",
    "setsight.phone.lobby:Start(watch)": "stability",
    "setsight.phone.lobby:Start.watch": "setsight.phone.start:Start.stability",
    "setsight.phone.moves:Moves(pace)": "timing",
    "setsight.phone.moves:NO_EFFECT": "setsight.phone.stops:NO_EFFECT",
    "setsight.phone.pace": "setsight.phone.timing",
    "setsight.phone.pace:Pace": "setsight.phone.timing:TapTiming",
    "setsight.phone.profile:Button": "setsight.phone.profile:AppButton",
    "setsight.phone.rest": "setsight.phone.stability",
    "setsight.phone.rest:RestWatch": "setsight.phone.stability:StabilityDetector",
    "setsight.sim.game:Player": "setsight.sim.game:SimulatedPlayer",
    "setsight.sim.phone.animation": "setsight.sim.phone.view",
    "setsight.sim.phone.call": "setsight.sim.phone.programs",
    "setsight.sim.phone.encoder": "setsight.sim.phone.video",
    "setsight.sim.phone.handset:Scene": "setsight.sim.phone.handset:ScreenContent",
    "setsight.sim.phone.layout": "setsight.sim.phone.view",
    "setsight.sim.phone.position": "setsight.sim.phone.app",
    "setsight.sim.phone.stand_in": "setsight.sim.phone.conditions",
    "setsight.sim.phone.stream:Stream": "setsight.sim.phone.stream:AdbdStream",
    "setsight.sim.phone.syntax": "setsight.sim.phone.shell",
    "setsight.sim.phone.view:Box": "setsight.sim.phone.view:Bounds",
    "setsight.sim.unruly": "setsight.sim.faults",
    "setsight.sim.unruly:UnrulyGame": "setsight.sim.faults:GameWithFaults",
    "setsight.table.bump": "setsight.table.tracking.camera_shift",
    "setsight.table.deck_count": "setsight.table.referee.deck_count",
    "setsight.table.gate": "setsight.table.motion.gate",
    "setsight.table.gate:Gate": "setsight.table.motion.gate:MotionGate",
    "setsight.table.gate:Gate.see(glance)": "thumbnail",
    "setsight.table.glance": "setsight.table.motion.thumbnail",
    "setsight.table.glance:Glance": "setsight.table.motion.thumbnail:Thumbnail",
    "setsight.table.grid": "setsight.table.layout.grid",
    "setsight.table.hands": "setsight.table.tracking.occlusion",
    "setsight.table.history": "setsight.table.layout.in_play",
    "setsight.table.history:History": "setsight.table.layout.in_play:LayoutPrior",
    "setsight.table.layout:lay_out(history)": "prior",
    "setsight.table.names": "setsight.table.card_names",
    "setsight.table.places": "setsight.table.layout.grid",
    "setsight.table.recording": "setsight.sources.recording",
    "setsight.table.service": "setsight.app.systemd",
    "setsight.table.service:POWER_OFF_FILE": "setsight.app.power:POWER_OFF_FILE",
    "setsight.table.service:Supervisor.power_off": "setsight.app.power:power_off",
    "setsight.table.sources": "setsight.sources",
    "setsight.table.sources.exposure": "setsight.sources.exposure",
    "setsight.table.sources.feed": "setsight.sources.feed",
    "setsight.table.sources.feed:Device": "setsight.sources.feed:CaptureDevice",
    "setsight.table.sources.folder": "setsight.sources.folder",
    "setsight.table.sources.frame": "setsight.sources.frame",
    "setsight.table.sources.opencv": "setsight.sources.opencv",
    "setsight.table.sources.pace": "setsight.sources.frame",
    "setsight.table.sources.pace:Pace": "setsight.sources.frame:FrameLimiter",
    "setsight.table.sources.pi_setup": "setsight.sources.pi_setup",
    "setsight.table.sources.picamera": "setsight.sources.picamera",
    "setsight.table.sources.stream": "setsight.sources.stream",
    "setsight.table.sources.stream:Stream": "setsight.sources.stream:NetworkCamera",
    "setsight.table.sources.tuning": "setsight.sources.metering",
    "setsight.table.sources.video": "setsight.sources.video",
    "setsight.table.sources.webcam": "setsight.sources.webcam",
    "setsight.table.strays": "setsight.table.layout.in_play",
    "setsight.table.strays:CROWDING": "setsight.table.thresholds:Grid.CROWDING",
    "setsight.table.tracker": "setsight.table.tracking.tracker",
    "setsight.table.tracker:same_place": "setsight.vision.geometry:same_place",
    "setsight.table.turn": "setsight.table.referee.turn",
    "setsight.table.watcher:Settled(glance)": "thumbnail",
    "setsight.table.watcher:Settled.glance": "setsight.table.watcher:Settled.thumbnail",
    "setsight.table.watcher:Settled.time": "setsight.table.watcher:Settled.sight.time",
    "setsight.table.watcher:Settled.touched": "setsight.table.watcher:Settled.sight.touched",
    "setsight.table.watcher:Stirred": "setsight.table.watcher:Disturbed",
    "setsight.table.watcher:Watcher(history)": "tracks",
    "setsight.table.watcher:Watcher.history": "setsight.table.watcher:Watcher.tracks.prior",
    "setsight.table.witness": "setsight.table.tracking.visibility",
    "setsight.vision.blobs": "setsight.vision.photo.proposals.contours",
    "setsight.vision.blobs:FAINTEST_INK": "setsight.vision.photo.thresholds:Contours.FAINTEST_INK",
    "setsight.vision.blobs:Grain": "setsight.vision.photo.proposals.contours:Scale",
    "setsight.vision.blobs:OVERVIEW_AREA": "setsight.vision.photo.thresholds:Contours.OVERVIEW_AREA",
    "setsight.vision.blobs:WORKING_AREA": "setsight.vision.photo.thresholds:Contours.WORKING_AREA",
    "setsight.vision.blobs:find_blobs(grain)": "scale",
    "setsight.vision.blobs:find_broad_blobs(grain)": "scale",
    "setsight.vision.blobs:local_contrast(grain)": "scale",
    "setsight.vision.blobs:sample": "setsight.vision.geometry:sample",
    "setsight.vision.classify": "setsight.vision.classifier",
    "setsight.vision.classify:Judgements": "setsight.vision.classifier:Predictions",
    "setsight.vision.close_up": "setsight.vision.photo.reader",
    "setsight.vision.cut_off": "setsight.vision.photo.proposals.border_cards",
    "setsight.vision.cut_off:cut_off_cards": "setsight.vision.photo.proposals.border_cards:find_border_cards",
    "setsight.vision.decide": "setsight.vision.photo.detections",
    "setsight.vision.decide:Found": "setsight.vision.photo.detections:Detection",
    "setsight.vision.decide:decide(blanks)": "hidden",
    "setsight.vision.decide:decide(looks)": "candidates",
    "setsight.vision.deck_rule": "setsight.vision.photo.assignment",
    "setsight.vision.deck_rule:settle": "setsight.vision.photo.assignment:assign_cards",
    "setsight.vision.doubts": "setsight.vision.photo.confidence",
    "setsight.vision.doubts:with_palette_doubt(look)": "candidate",
    "setsight.vision.geometry:holds": "setsight.vision.geometry:contains",
    "setsight.vision.ink": "setsight.vision.photo.proposals.ink",
    "setsight.vision.leftovers": "setsight.vision.photo.proposals.residual_ink",
    "setsight.vision.leftovers:propose_leftovers": "setsight.vision.photo.proposals.residual_ink:propose_residual_ink",
    "setsight.vision.looks": "setsight.vision.photo.candidates",
    "setsight.vision.looks:Look": "setsight.vision.photo.candidates:Candidate",
    "setsight.vision.looks:corners_of(looks)": "candidates",
    "setsight.vision.looks:distinct": "setsight.vision.photo.candidates:non_maximum_suppression",
    "setsight.vision.looks:distinct(looks)": "candidates",
    "setsight.vision.looks:same_place": "setsight.vision.photo.candidates:coincide",
    "setsight.vision.looks:take_looks": "setsight.vision.photo.candidates:classify_candidates",
    "setsight.vision.misfits": "setsight.vision.photo.confidence",
    "setsight.vision.misfits:doubt_misfits(looks)": "candidates",
    "setsight.vision.outlines": "setsight.vision.photo.proposals.outline",
    "setsight.vision.pen": "setsight.vision.draw",
    "setsight.vision.screen.backdrop": "setsight.vision.screen.pipeline",
    "setsight.vision.screen.backdrop:Backdrop": "setsight.vision.screen.pipeline:Background",
    "setsight.vision.screen.figures": "setsight.vision.screen.naming",
    "setsight.vision.screen.fills": "setsight.vision.screen.naming",
    "setsight.vision.screen.inks": "setsight.vision.screen.naming",
    "setsight.vision.screen.reader:Sight": "setsight.vision.screen.reader:ScreenReading",
    "setsight.vision.screen.survey": "setsight.vision.screen.pipeline",
    "setsight.vision.screen.survey:Surveyor": "setsight.vision.screen.pipeline:BoardFinder",
    "setsight.vision.screen.survey:Surveyor.look_again": "setsight.vision.screen.pipeline:BoardFinder.recheck",
    "setsight.vision.screen.survey:Surveyor.survey": "setsight.vision.screen.pipeline:BoardFinder.find",
    "setsight.vision.screen.tiles": "setsight.vision.screen.rectangles",
    "setsight.vision.segment": "setsight.vision.photo.proposals.proposer",
    "setsight.vision.segment:Tracing": "setsight.vision.photo.proposals.proposer:ContourProposer",
    "setsight.vision.segment:Tracing(grain)": "scale",
    "setsight.vision.survey": "setsight.vision.photo.pipeline",
    "setsight.vision.survey:Survey": "setsight.vision.photo.pipeline:Pipeline",
    "setsight.vision.survey:Survey.blanks": "setsight.vision.photo.pipeline:Pipeline.hidden_places",
    "setsight.vision.survey:Survey.looks": "setsight.vision.photo.pipeline:Pipeline.candidates",
    "setsight.vision.survey:Survey.search": "setsight.vision.photo.pipeline:Pipeline.fine_pass",
    "setsight.vision.survey:Survey.skim": "setsight.vision.photo.pipeline:Pipeline.coarse_pass",
    "setsight.vision.survey:Survey.skim_overlooked_something": "setsight.vision.photo.pipeline:Pipeline.has_residual_ink",
    "setsight.vision.symbols": "setsight.vision.photo.proposals.ink",
    "setsight.web.bell": "setsight.web.live",
    "setsight.web.bell:Bell": "setsight.web.live:ThreadEvent",
    "setsight.web.bell:Bell.ring": "setsight.web.live:ThreadEvent.notify",
    "setsight.web.heap": "setsight.web.malloc",
    "setsight.web.jpeg": "setsight.vision.saving",
    "setsight.web.review.describe": "setsight.web.review.session",
    "setsight.web.review.describe:describe(lesson)": "labelling",
    "setsight.web.review.desk": "setsight.web.review.session",
    "setsight.web.review.desk:Desk": "setsight.web.review.session:ReviewSession",
    "setsight.web.review.desk:Desk(lesson)": "labelling",
    "setsight.web.review.pages": "setsight.web.review.serve",
    "setsight.web.review.progress": "setsight.teach.progress",
    "setsight.web.review.progress:lacking(lesson)": "labelling",
    "setsight.web.review.progress:named_words(lesson)": "labelling",
    "setsight.web.review.progress:still_to_do(lesson)": "labelling",
    "setsight.web.review.routes:ReviewRoutes(desk)": "session",
    "setsight.web.review.serve:review(lesson)": "labelling",
    "setsight.web.server:Server": "setsight.web.server:WebServer",
    "setsight.web.viewers": "setsight.web.routes.table",
    "setsight_training.batches:augmented_batch(screens)": "medium",
    "setsight_training.batches:plain_batch(screens)": "medium",
    "setsight_training.contrast": "setsight_training.deck_comparison",
    "setsight_training.contrast:contrast_with_standard(screens)": "medium",
    "setsight_training.export:import_network(screens)": "medium",
    "setsight_training.mining": "setsight_training.fitting",
    "setsight_training.network:Network(screens)": "medium",
    "setsight_training.network:Network.screens": "setsight_training.network:Network.medium.exact",
    "setsight_training.objective": "setsight_training.loss",
    "setsight_training.objective:calibrate": "setsight_training.calibration:calibrate",
    "setsight_training.taught": "setsight_training.taught_examples",
    "setsight_training.taught:TaughtExampleMaker(screens)": "medium",
    "setsight_training.workshop": "setsight_training.pool",
    "setsight_training.workshop:Workshop": "setsight_training.pool:ExamplePool",
    "setsight_training.workshop:open_workshop": "setsight_training.pool:open_pool",
}
_OLD_MODULES = {key.partition(":")[0] for key in MOVED}
_OLD_PACKAGES = {module.rpartition(".")[0] for module in _OLD_MODULES}
_WITHOUT_WARNING = {"setsight.phone.profile:Button"}


def new_name(old: str) -> str:
    """Where `module:name` or `module:Class.member` is now."""
    if old in MOVED:
        return MOVED[old]
    module, _, name = old.partition(":")
    owner, _, member = name.rpartition(".")
    return f"{new_name(f'{module}:{owner}')}.{member}" if owner else f"{MOVED.get(module, module)}:{name}"


def _warn(old: str, new: str) -> None:
    if old not in _WITHOUT_WARNING:
        warnings.warn(f"{old} is now {new}".replace(":", "."), DeprecationWarning, stacklevel=3)


def _converted(parameter: str, value: Any) -> Any:
    """For the parameters whose type changed with their name."""
    if parameter == "medium" and not hasattr(value, "normalise"):
        return resolve_name("setsight.vision.medium:medium_of")(value)
    if parameter == "tracks" and hasattr(value, "played"):
        return resolve_name("setsight.table.tracking.tracker:Tracks")(last_deal=value.last_deal)
    return value


def _as_model_input(card: Any, screens: bool) -> Any:
    return _converted("medium", screens).model_input(card)


class _OldModule(ModuleType):
    """Stands in for a module that is gone. Reading or setting a name reaches its new home."""

    def __getattr__(self, name: str) -> Any:
        if name == "__all__":
            return [name for name in dir(self) if not name.startswith("_")]
        if name.startswith("__"):
            raise AttributeError(name)
        try:
            value = resolve_name(new := new_name(f"{self.__name__}:{name}"))
        except AttributeError:
            raise AttributeError(f"module {self.__name__!r} has no attribute {name!r}") from None
        _warn(f"{self.__name__}:{name}", new)
        return value

    def __setattr__(self, name: str, value: Any) -> None:
        if name.startswith("__") or isinstance(value, _OldModule):
            super().__setattr__(name, value)
        else:
            owner, attribute = _owner_and_attribute(new_name(f"{self.__name__}:{name}"))
            vars(self).setdefault("__originals__", {}).setdefault(name, getattr(owner, attribute))
            setattr(owner, attribute, value)

    def __delattr__(self, name: str) -> None:
        """Undoes a set, since that is how mock and pytest undo theirs."""
        setattr(self, name, vars(self)["__originals__"][name])

    def __dir__(self) -> list[str]:
        renamed = [name for name in _rows_of(self.__name__) if name.isidentifier()]
        return [*dir(import_module(MOVED[self.__name__])), *renamed]


class _Hook:
    """Finds the modules that the table names: it makes those that are gone, and adds to those that remain."""

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        if name in MOVED:
            return ModuleSpec(name, self, is_package=True)  # type: ignore[arg-type]
        if name not in _OLD_MODULES and name not in _OLD_PACKAGES:
            return None
        others = (finder.find_spec(name, path) for finder in sys.meta_path if not isinstance(finder, _Hook))
        if (spec := next(filter(None, others), None)) and spec.loader:
            execute = spec.loader.exec_module

            def execute_and_extend(module: ModuleType) -> None:
                execute(module)
                if module.__name__ == name:
                    _extend(module)

            spec.loader.exec_module = execute_and_extend  # type: ignore[method-assign]
        return spec

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return _OldModule(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        _warn(module.__name__, MOVED[module.__name__])
        _forward_members(module.__name__)


def _rows_of(module: str) -> list[str]:
    return [key.partition(":")[2] for key in MOVED if key.startswith(f"{module}:")]


def _extend(module: ModuleType) -> None:
    def old_name(name: str) -> Any:
        if name == "__all__":  # For `import *`, in a module that has none of its own.
            return [name for name in (*vars(module), *_rows_of(module.__name__)) if re.fullmatch(r"[A-Za-z]\w*", name)]
        if (old := f"{module.__name__}:{name}") not in MOVED:
            raise AttributeError(f"module {module.__name__!r} has no attribute {name!r}")
        _warn(old, MOVED[old])
        return resolve_name(MOVED[old])

    vars(module).setdefault("__getattr__", old_name)
    if module.__name__ in _OLD_PACKAGES:
        vars(module).setdefault("__path__", [])  # It was a package, and its modules must still be found.
    _forward_members(module.__name__)


def _owner_and_attribute(name: str) -> tuple[Any, str]:
    module, _, path = name.partition(":")
    owner, _, attribute = path.rpartition(".")
    return resolve_name(f"{module}:{owner}"), attribute


def _forward_members(module: str) -> None:
    for row in _rows_of(module):
        old, (name, _, parameter) = f"{module}:{row}", row.removesuffix(")").partition("(")
        if parameter:
            owner, attribute = _owner_and_attribute(new_name(f"{module}:{name}"))
            if inspect.isclass(getattr(owner, attribute)):
                owner, attribute = getattr(owner, attribute), "__init__"
            call = _with_old_parameter(function := getattr(owner, attribute), parameter, MOVED[old])
            setattr(owner, attribute, staticmethod(call) if inspect.ismethod(function) else call)
        elif "." in name:
            class_name, member = name.split(".")
            home = new_name(f"{module}:{class_name}")
            setattr(resolve_name(home), member, _old_member(old, home))


def _old_member(old: str, home: str) -> property:
    new = MOVED[old]

    def get(instance: Any) -> Any:
        _warn(old, new)
        if new.startswith(f"{home}."):
            return attrgetter(new.removeprefix(f"{home}."))(instance)
        return resolve_name(new).__get__(instance)

    return property(get)


def _with_old_parameter(function: Callable[..., Any], old: str, new: str) -> Callable[..., Any]:
    position = list(inspect.signature(function).parameters).index(new)

    @wraps(function)
    def call(*arguments: Any, **keywords: Any) -> Any:
        if old in keywords:
            _warn(f"the parameter {old}", new)
            keywords[new] = _converted(new, keywords.pop(old))
        elif len(arguments) > position:
            arguments = (*arguments[:position], _converted(new, arguments[position]), *arguments[position + 1 :])
        return function(*arguments, **keywords)

    return call


def install() -> None:
    sys.meta_path.insert(0, _Hook())
