"""What the panel's buttons do beyond the `TableState`: they answer questions, and their mode is remembered."""

import logging
from dataclasses import replace

from setsight.config.page_settings import PageSettings
from setsight.errors import EditError
from setsight.match.host import Host
from setsight.panel.question import after_next, offered_question, open_menu
from setsight.table.session import Session
from setsight.table.state import Button

log = logging.getLogger(__name__)


class ButtonActions:
    def __init__(self, session: Session, settings: PageSettings) -> None:
        self._session, self._settings = session, settings
        self.host: Host | None = None
        """The panel opens before there is a host, so that it can show why the model failed to load."""

    def press(self, button: Button) -> None:
        state = self._session.state
        menu = open_menu(state)
        if button == Button.NEXT and (menu or offered_question(state)):
            self._session.update(after_next)
        elif button == Button.HINT and menu and self.host:
            self._session.update(lambda state: replace(state, menu=(menu.claim.id, None)))
            if edit := menu.answers[menu.marked][1]:
                try:
                    self.host.edit(state.game.key, edit)
                except EditError as error:
                    log.warning("%s", error)
        else:
            self._session.press(button)
            if self._session.state.mode != state.mode:
                self._settings.keep_mode(self._session.state.mode.value)
