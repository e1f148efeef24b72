from rest_framework.authentication import SessionAuthentication, TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request

from adjudication.models import ApiToken, User
from adjudication.people.tokens import recognise


class BearerAuthentication(TokenAuthentication):
    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[User | None, ApiToken]:
        token = recognise(ApiToken, key)
        if token is None:
            raise AuthenticationFailed("This token is unknown, expired or revoked.")
        return token.member.user, token


class BrowserAuthentication(SessionAuthentication):
    def enforce_csrf(self, request: Request) -> None:
        """On Django's own request, or looking for the token would parse the body before we do."""
        super().enforce_csrf(request._request)  # type: ignore[arg-type]
