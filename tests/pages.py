"""Fills in a page's form as a browser would: with what the page shows, plus what is typed."""

from html import unescape
from html.parser import HTMLParser

from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils.html import strip_tags


class _Fields(HTMLParser):
    def __init__(self):
        super().__init__()
        self.values, self.select, self.textarea = {}, None, None

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        name = given.get("name")
        if tag == "input" and given.get("type") in ("checkbox", "radio"):
            if "checked" in given:
                self.values[name] = given.get("value", "on")
        elif tag == "input" and name and given.get("type") != "file":
            self.values[name] = given.get("value", "")
        elif tag == "select":
            self.select = name
        elif tag == "option" and ("selected" in given or self.select not in self.values):
            self.values[self.select] = given["value"]
        elif tag == "textarea":
            self.textarea, self.values[name] = name, ""

    def handle_data(self, data):
        if self.textarea:
            self.values[self.textarea] = data.removeprefix("\n").replace("\n", "\r\n")

    def handle_endtag(self, tag):
        self.textarea = None


def form_values(html):
    fields = _Fields()
    fields.feed(html)
    return fields.values


def submit(client, page, **typed):
    """`page` is an address, or the response that showed the form."""
    page = client.get(page) if isinstance(page, str) else page
    values = form_values(page.text) | typed
    return client.post(page.wsgi_request.get_full_path(), values, follow=True)


def upload(client, url, name, data, **typed):
    return client.post(url, {"file": SimpleUploadedFile(name, data), **typed}, follow=True)


def words(page):
    return " ".join(unescape(strip_tags(page.text.replace("><", "> <"))).split())
