from django.urls import path

from reports.views import results, reviewers

urlpatterns = [
    path("studies/<int:pk>/reviewers/", reviewers.reviewers, name="reviewers"),
    path("runs/<int:pk>/report/", results.report, name="report"),
    path("runs/<int:pk>/report/cases/", results.cases, name="report-cases"),
    path("runs/<int:pk>/report/items/<int:position>/", results.item, name="report-item"),
    path("runs/<int:pk>/report/calls/<int:position>/", results.call, name="report-call"),
]
