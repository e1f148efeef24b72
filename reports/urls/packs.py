from collections.abc import Callable

from django.urls import URLPattern, path

from adjudication.views.scoping import View
from reports.views.packs import checking, issuing, keeping, reading


def _reader(root: str, name: str, opening: Callable[[View], View]) -> list[URLPattern]:
    return [
        path(root, opening(reading.report), name=f"{name}-report"),
        path(f"{root}cases/", opening(reading.cases), name=f"{name}-cases"),
        path(f"{root}items/<int:position>/", opening(reading.item), name=f"{name}-item"),
        path(f"{root}calls/<int:position>/", opening(reading.call), name=f"{name}-call"),
        path(f"{root}files/<str:name>", opening(reading.download), name=f"{name}-file"),
    ]


urlpatterns = [
    path("verify/", checking.verify, name="verify"),
    path("verify/sample.zip", checking.sample, name="sample-pack"),
    path("runs/<int:pk>/pack/", issuing.new_pack, name="new-pack"),
    path("packs/", keeping.packs, name="packs"),
    path("packs/import/", checking.import_upload, name="import-pack"),
    path("packs/keys/", issuing.keys, name="signing-keys"),
    path("packs/keys/<int:pk>/", issuing.public_key, name="public-key"),
    path("packs/links/<int:pk>/revoke/", keeping.revoke, name="revoke-buyer-link"),
    path("packs/drafts/<int:pk>/", issuing.preview, name="pack-preview"),
    path("packs/<int:pk>/", keeping.pack, name="pack"),
    *_reader("packs/<int:pk>/report/", "pack", reading.as_member),
    *_reader("packs/drafts/<int:pk>/report/", "draft", reading.as_drafter),
    *_reader("shared/<slug:token>/", "shared", reading.by_link),
]
