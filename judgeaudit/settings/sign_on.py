"""Single sign-on through one OpenID Connect provider, in allauth's terms."""

from typing import Any

from environ import Env


def sign_on_settings(env: Env) -> dict[str, Any]:
    issuer, name = env.str("OIDC_ISSUER", "").rstrip("/"), env.str("OIDC_NAME", "single sign-on")
    if not issuer:
        return {"SIGN_ON_NAME": "", "PASSWORD_LOGIN": True}
    provider = {
        "provider_id": "sso",
        "name": name,
        "client_id": env.str("OIDC_CLIENT_ID"),
        "secret": env.str("OIDC_CLIENT_SECRET"),
        "settings": {
            "server_url": issuer,
            "oauth_pkce_enabled": True,
            "verified_email": env.bool("OIDC_TRUST_EMAIL", False) or None,
        },
    }
    return {
        "SIGN_ON_NAME": name,
        "PASSWORD_LOGIN": not env.bool("OIDC_ONLY", False),
        "SOCIALACCOUNT_PROVIDERS": {"openid_connect": {"APPS": [provider]}},
    }
