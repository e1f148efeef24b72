"""A simulated reviewer, who uses the pages as a browser does and tries again when they fail."""

import random
import re
import secrets
import threading
import time
from contextlib import suppress

import requests

PAIR = re.compile(r"/pairs/(\d+)/")


class Reviewer(threading.Thread):
    def __init__(self, site, link, study_id, *, thinking, stop):
        super().__init__(daemon=True)
        self._site, self._queue = site, f"{site}/studies/{study_id}/pairs/next/"
        self._thinking, self._stop_now = thinking, stop
        self._browser = requests.Session()
        self._browser.get(site + link, allow_redirects=False)
        self.acknowledged = []  # each decision has a reason of its own, by which it is found again
        self.seconds, self.failed_requests = [], 0

    def run(self):
        while not self._stop_now.wait(random.uniform(0, 2 * self._thinking)):
            page = self._until_answered("GET", self._queue)
            if PAIR.search(page.url):
                self._decide(page.url)

    def _decide(self, url):
        form = {
            "csrfmiddlewaretoken": self._browser.cookies["csrftoken"],
            "opinion": "equivalent",
            "reason": secrets.token_hex(8),
        }
        reply = self._until_answered("POST", url, data=form, allow_redirects=False)
        if reply.headers.get("Location", "").endswith("#saved"):
            self.acknowledged.append(form["reason"])
            self.seconds.append(reply.elapsed.total_seconds())
        if random.random() < 0.2:  # a double click
            self._until_answered("POST", url, data=form, allow_redirects=False)

    def _until_answered(self, method, url, **options):
        while True:
            with suppress(requests.RequestException):
                reply = self._browser.request(method, url, timeout=60, **options)
                if reply.status_code < 500:
                    return reply
            self.failed_requests += 1
            time.sleep(0.5)
