from django.urls import path

from reports.api.exports import FeedLink
from reports.views import exports

_FILE = "<slug:table>.<slug:kind>"

urlpatterns = [
    path("studies/<int:pk>/exports/", exports.study_tables, name="exports"),
    path(f"studies/<int:pk>/exports/{_FILE}", exports.study_download, name="export"),
    path("runs/<int:pk>/exports/", exports.run_tables, name="run-exports"),
    path(f"runs/<int:pk>/exports/{_FILE}", exports.run_download, name="run-export"),
    path("feeds/<slug:token>.<slug:kind>", FeedLink.as_view({"get": "retrieve"}), name="feed"),
]
