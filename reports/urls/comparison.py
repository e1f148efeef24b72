from django.urls import path

from reports.views import comparisons

urlpatterns = [
    path("compare/", comparisons.comparison, name="compare"),
    path("compare/cases/", comparisons.cases, name="compare-cases"),
    path("compare/totals/", comparisons.totals, name="totals"),
]
