from django.urls import path

from adjudication.views import tokens
from reports.api.exports import FeedLink
from reports.views import comparisons, exports

_FILE = "<slug:table>.<slug:kind>"

urlpatterns = [
    path("compare/", comparisons.comparison, name="compare"),
    path("compare/cases/", comparisons.cases, name="compare-cases"),
    path("compare/totals/", comparisons.totals, name="totals"),
    # Tables, and the secrets with which programs read them
    path("studies/<int:pk>/exports/", exports.study_tables, name="exports"),
    path(f"studies/<int:pk>/exports/{_FILE}", exports.study_download, name="export"),
    path("runs/<int:pk>/exports/", exports.run_tables, name="run-exports"),
    path(f"runs/<int:pk>/exports/{_FILE}", exports.run_download, name="run-export"),
    path("feeds/<slug:token>.<slug:kind>", FeedLink.as_view({"get": "retrieve"}), name="feed"),
    path("feeds/<int:pk>/revoke/", tokens.revoke_feed, name="revoke-feed"),
    path("tokens/", tokens.tokens, name="tokens"),
    path("tokens/<int:pk>/revoke/", tokens.revoke_token, name="revoke-token"),
]
