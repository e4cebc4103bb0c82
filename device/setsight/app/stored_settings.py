"""Loads the appliance's settings at each start, after putting in place any backup that waits."""

import logging
from collections.abc import Collection

from setsight.backup import home
from setsight.config.page_settings import KEYS, START_KEYS, PageSettings, settings_path
from setsight.config.settings import Settings
from setsight.errors import ModelError, SetsightError
from setsight.sources.by_name import is_live
from setsight.teach.decks import table_models
from setsight.vision.medium import PHOTOS
from setsight.vision.model import find_model

log = logging.getLogger(__name__)


class StoredSettings:
    def __init__(self, base: Settings, flagged: Collection[str], may_restore: bool) -> None:
        self._base, self._flagged, self._may_restore = base, flagged, may_restore
        self.restore_trouble: str | None = None
        self.page = self._load(self._restore())

    def start_again(self) -> None:
        """A restore does not turn on a camera that was off."""
        if self._restore():
            camera_is_off, self.page = not self.page.current.camera.enabled, self._load(restored=True)
            if camera_is_off:
                self.page.keep({"camera.enabled": False})

    def _restore(self) -> bool:
        """Whether a backup was waiting, and is now in place."""
        if not (self._may_restore and home.is_ready()):
            return False
        try:
            home.swap_in()
        except SetsightError as error:
            self.restore_trouble = str(error)
            log.error("%s", error)
            return False
        self.restore_trouble = None
        log.info("the backup was restored")
        return True

    def _load(self, restored: bool) -> PageSettings:
        # The page's settings describe the table under the camera. In a replay with no page, they would lose cards.
        path = settings_path() if self._base.web.enabled or is_live(self._base.camera) else None
        page = PageSettings(self._base, table_models, path, self._flagged)
        if restored:
            try:
                find_model(page.current.model)
            except ModelError:  # The config names a deck that the restore took away, and no start would succeed.
                page.use_model(PHOTOS.shipped_model)
        if keys := [key for key in (*KEYS, *START_KEYS) if page.origin(key) == "page"]:
            log.info("as set on the page: %s", ", ".join(keys))
        return page
