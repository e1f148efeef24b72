from io import BytesIO
from zipfile import ZipFile

from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from tests.pages import words


def test_a_stranger_can_verify_the_sample_and_is_told_that_it_is_simulated(db, client):
    both = ZipFile(BytesIO(client.get(reverse("sample-pack")).getvalue()))
    pack, key = (SimpleUploadedFile(name, both.read(name)) for name in sorted(both.namelist()))
    page = words(client.post(reverse("verify"), {"pack": pack, "key": key}))
    assert "Verified This pack is as it was signed" in page
    assert "simulated" in page
