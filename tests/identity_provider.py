"""An OpenID Connect provider on loopback, which logs in whoever `claims` describes."""

import base64
import hashlib
import json
import secrets
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

import jwt
from cryptography.hazmat.primitives.asymmetric import rsa

CLIENT_ID, CLIENT_SECRET = "judgeaudit", "the client's secret"


class IdentityProvider(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        key, to_jwk = rsa.generate_private_key(65537, 2048), jwt.algorithms.RSAAlgorithm.to_jwk
        self.key = jwt.PyJWK(to_jwk(key, as_dict=True))
        self.public_key = to_jwk(key.public_key(), as_dict=True) | {"kid": "1"}
        self.claims, self.challenges = {}, {}
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def close(self):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        provider, address = self.server, urlsplit(self.path)
        if address.path == "/authorize":
            asked, code = dict(parse_qsl(address.query)), secrets.token_hex()
            provider.challenges[code] = asked["code_challenge"]
            back = urlencode({"code": code, "state": asked["state"]})
            return self._send(302, {}, Location=f"{asked['redirect_uri']}?{back}")
        names = ("authorization_endpoint", "token_endpoint", "userinfo_endpoint", "jwks_uri")
        paths = ("authorize", "token", "userinfo", "keys")
        endpoints = {n: f"{provider.url}/{path}" for n, path in zip(names, paths, strict=True)}
        documents = {
            "/.well-known/openid-configuration": {"issuer": provider.url, **endpoints},
            "/userinfo": provider.claims,
            "/keys": {"keys": [provider.public_key]},
        }
        return self._send(200 if address.path in documents else 404, documents.get(address.path))

    def do_POST(self):
        provider = self.server
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        digest = hashlib.sha256(form["code_verifier"].encode()).digest()
        challenge = base64.urlsafe_b64encode(digest).rstrip(b"=").decode()
        expected = (provider.challenges.pop(form["code"], None), CLIENT_SECRET)
        if (challenge, form["client_secret"]) != expected:
            return self._send(400, {"error": "invalid_grant"})
        claims = {"iss": provider.url, "aud": CLIENT_ID, "exp": int(time.time()) + 60}
        token = jwt.encode(claims | provider.claims, provider.key, "RS256", {"kid": "1"})
        return self._send(200, {"access_token": "a", "token_type": "Bearer", "id_token": token})

    def _send(self, status, document, **headers):
        self.send_response(status)
        for name, value in ({"Content-Type": "application/json"} | headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(document).encode())

    def log_message(self, *_):
        pass
