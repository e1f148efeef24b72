import base64
import time

from allauth.mfa.totp.internal.auth import TOTP, generate_totp_secret
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.twofactor import totp

from adjudication.models import User


def turn_on_two_factor(user):
    secret = generate_totp_secret()
    TOTP.activate(user, secret)
    return secret


def code_for(secret, *, seconds_ahead=0):
    app = totp.TOTP(base64.b32decode(secret), 6, hashes.SHA1(), 30)
    return app.generate(time.time() + seconds_ahead).decode()


def who(client):
    return User.objects.filter(pk=client.session.get("_auth_user_id")).first()
