import signal
import socket
from argparse import Namespace
from contextlib import suppress

from django.conf import settings
from waitress.server import create_server

from adjudication import heartbeats
from adjudication.broker import SWEEP_SECONDS, stand_in_for_beat
from adjudication.errors import InputError
from adjudication.models import User
from adjudication.people.accounts import local_owner
from adjudication.people.links import create_login_link
from adjudication.repeating import repeating
from judgeaudit import embedded
from judgeaudit.commands.exits import Exit
from judgeaudit.middleware import MAX_REQUEST_BYTES
from judgeaudit.wsgi import application

DEFAULT_PORT = 8000


def main(arguments: Namespace) -> Exit:
    listener = prepare(arguments.port)
    with embedded.worker(stand_in_for_beat):
        serve(listener, local_owner().user, "/")
    return Exit.OK


def prepare(port: int | None) -> socket.socket:
    """Takes the port first, so that a busy one is noticed before any work is done."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    settings.ALLOW_LOOPBACK_JUDGES = not settings.PUBLIC_URL
    try:
        return socket.create_server(("127.0.0.1", DEFAULT_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return socket.create_server(("127.0.0.1", 0))
        raise InputError(f"Port {port} cannot be used: {error.strerror}.") from error


def login_url(user: User | None, port: int, destination: str = "/") -> str:
    assert user
    base = settings.PUBLIC_URL or f"http://127.0.0.1:{port}"
    return base + create_login_link(user=user, destination=destination)


def serve(listener: socket.socket, user: User | None, destination: str) -> None:
    server = create_server(
        application,
        sockets=[listener],
        threads=8,
        max_request_body_size=MAX_REQUEST_BYTES,
        clear_untrusted_proxy_headers=not settings.PUBLIC_URL,
    )
    link = login_url(user, listener.getsockname()[1], destination)
    print(f"Open this link, which logs you in once:\n\n    {link}\n\nCtrl-C stops.", flush=True)
    with suppress(KeyboardInterrupt), repeating(_beat, SWEEP_SECONDS):
        server.run()


def _beat() -> None:
    if settings.EMBEDDED_WORKER:
        heartbeats.beat(heartbeats.this_worker())
