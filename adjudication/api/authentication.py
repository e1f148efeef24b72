from rest_framework.authentication import TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed

from adjudication.models import User
from adjudication.models.tokens import ApiToken
from adjudication.people.tokens import recognise


class BearerAuthentication(TokenAuthentication):
    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[User | None, ApiToken]:
        token = recognise(ApiToken, key)
        if token is None:
            raise AuthenticationFailed("This token is unknown, expired or revoked.")
        return token.member.user, token
