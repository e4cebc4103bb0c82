"""Invite another phone, and revoke the links."""

from collections.abc import Callable
from dataclasses import replace

import segno
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from setsight.errors import SetsightError
from setsight.web import messages
from setsight.web.access import Access
from setsight.web.address import Address
from setsight.web.messages import send
from setsight.web.roles import Role
from setsight.web.token import Tokens, new_token, save_tokens, token_path


class LinkRoutes:
    def __init__(self, access: Access, address: Address, on_change: Callable[[], None]) -> None:
        self._access, self._address, self._on_change = access, address, on_change
        self.routes = [
            Route("/api/system/links", self._describe),
            Route("/api/system/links/guests", self._revoke_guests, methods=["DELETE"]),
            Route("/api/system/links", self._revoke_all, methods=["DELETE"]),
        ]

    def _describe(self, request: Request) -> Response:
        def invitation(role: Role) -> messages.Invitation:
            link = self._address.link(self._access.token_of(role))
            return {"link": link, "code": segno.make_qr(link).svg_data_uri(light="#fff")}

        for_phones = self._address.https_port is not None
        return send(messages.Links(owner=invitation(Role.OWNER), guest=invitation(Role.GUEST), for_phones=for_phones))

    async def _revoke_guests(self, request: Request) -> Response:
        tokens = self._access.tokens
        self._replace(replace(tokens, invitation=tokens.invitation + 1), request)
        return Response(status_code=204)

    async def _revoke_all(self, request: Request) -> Response:
        """Whoever asks stays in: a browser by its new cookie, and a program by the token."""
        self._replace(tokens := replace(self._access.tokens, owner=new_token()), request)
        answer = send(messages.Revoked(page=f"{self._access.prefix}/", token=tokens.owner))
        return self._access.with_cookie(answer, request, Role.OWNER)

    def _replace(self, tokens: Tokens, request: Request) -> None:
        """Only once they are stored, or a restart would bring the old links back."""
        try:
            save_tokens(token_path(), tokens)
        except SetsightError as error:
            raise HTTPException(507, f"Nothing was revoked: {error}.") from error
        self._access.replace(tokens, request)
        self._on_change()
