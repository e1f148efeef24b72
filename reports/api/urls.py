from typing import Any

from django.urls import path, re_path
from rest_framework.routers import SimpleRouter

from adjudication.api import (
    cases,
    desk,
    grades,
    judges,
    people,
    protocols,
    runs,
    statements,
    studies,
)
from adjudication.api.errors import unknown_address
from reports.api import comparison, exports, monitoring, packs, reference, repairs, reports

RESOURCES = {
    "studies": studies.Studies,
    "cases": cases.Cases,
    "variants": cases.Variants,
    "pairs": desk.Pairs,
    "decisions": statements.Decisions,
    "protocols": protocols.Protocols,
    "items": protocols.Items,
    "amendments": protocols.Amendments,
    "judges": judges.Judges,
    "runs": runs.Runs,
    "transitions": desk.Transitions,
    "packs": packs.Packs,
    "buyer-links": packs.BuyerLinks,
    "buyer-decisions": packs.BuyerDecisions,
    "signing-keys": packs.SigningKeys,
    "repairs": repairs.Repairs,
    "probes": repairs.Probes,
    "samples": monitoring.Samples,
    "sampled-cases": grades.SampledCases,
    "grades": grades.Grades,
    "schedules": monitoring.Schedules,
    "alerts": monitoring.Alerts,
    "members": people.Members,
    "sightings": people.Sightings,
    "exposures": repairs.Exposures,
    "events": people.Events,
}
ONE: dict[str, Any] = {"get": "retrieve"}
MANY: dict[str, Any] = {"get": "list"}

router = SimpleRouter()
for prefix, resource in RESOURCES.items():
    router.register(prefix, resource, f"api-{prefix}")

urlpatterns = [
    *router.urls,
    path("me/", people.Me.as_view(ONE)),
    path("runs/<int:pk>/report/", reports.RunReport.as_view(ONE), name="api-run-report"),
    path("runs/<int:pk>/calls/", reports.RunCalls.as_view(MANY)),
    path("runs/<int:pk>/transitions/", reports.RunTransitions.as_view(MANY)),
    path("runs/<int:pk>/exports/<slug:table>.<slug:kind>", exports.RunExport.as_view(ONE)),
    path("studies/<int:pk>/exports/<slug:table>.<slug:kind>", exports.StudyExport.as_view(ONE)),
    path("runs/<int:pk>/proposals/", repairs.RunProposals.as_view(ONE)),
    path("runs/<int:pk>/follow-ups/", repairs.RunFollowUps.as_view(ONE)),
    path("probes/<int:pk>/calls/", repairs.ProbeCalls.as_view(MANY)),
    path("comparison/", comparison.Comparisons.as_view(ONE)),
    path("totals/", comparison.TotalsOnly.as_view(ONE)),
    path("lab/", monitoring.Lab.as_view(ONE)),
    path("schema/", reference.schema, name="api-schema"),
    path("", reference.viewer, name="api-reference"),
    re_path("", unknown_address),
]
