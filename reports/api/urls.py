from django.urls import path

from reports.api.reports import RunReport

urlpatterns = [path("runs/<int:pk>/report/", RunReport.as_view(), name="api-run-report")]
