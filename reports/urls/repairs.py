from django.urls import path

from reports.views import held_out, probes, repairs

urlpatterns = [
    path("studies/<int:pk>/repairs/", probes.overview, name="repairs"),
    path("studies/<int:pk>/held-out/", held_out.held_out, name="held-out"),
    path("runs/<int:pk>/repair/", repairs.new, name="new-repair"),
    path("runs/<int:pk>/repair/accept/", repairs.accept, name="accept-repair"),
    path("repairs/<int:pk>/", repairs.repair, name="repair"),
    path("repairs/<int:pk>/confirm/", repairs.confirm, name="confirm-repair"),
    path("probes/<int:pk>/", probes.probe, name="probe"),
    path("probes/<int:pk>/stop/", probes.stop, name="stop-probe"),
    path("probes/<int:pk>/cases/<int:position>/", probes.case, name="probe-case"),
]
