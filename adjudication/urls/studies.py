from django.urls import path

from adjudication.views import jobs
from adjudication.views.studies import cases, drafting, pages, protocols, variants

urlpatterns = [
    path("", pages.home, name="home"),
    path("jobs/<int:pk>/", jobs.job, name="job"),
    path("studies/", pages.studies, name="studies"),
    path("studies/new/", pages.new, name="new-study"),
    path("studies/<int:pk>/", pages.overview, name="study"),
    path("studies/<int:pk>/edit/", pages.edit, name="edit-study"),
    path("studies/<int:pk>/cases/", cases.cases, name="cases"),
    path("studies/<int:pk>/cases/new/", cases.new, name="new-case"),
    path("cases/<int:pk>/", cases.case, name="case"),
    path("cases/<int:pk>/edit/", cases.edit, name="edit-case"),
    path("cases/<int:pk>/retire/", cases.retire, name="retire-case"),
    path("cases/<int:pk>/variants/new/", variants.new, name="new-variant"),
    path("studies/<int:pk>/pairs/", variants.pairs, name="pairs"),
    path("variants/<int:pk>/", variants.variant, name="variant"),
    path("variants/<int:pk>/edit/", variants.edit, name="edit-variant"),
    path("variants/<int:pk>/retire/", variants.retire, name="retire-variant"),
    path("studies/<int:pk>/draft/", drafting.draft, name="draft"),
    path("studies/<int:pk>/plant/", drafting.plant, name="plant"),
    path("studies/<int:pk>/protocol/", protocols.settings, name="protocol-settings"),
    path("protocols/<int:pk>/", protocols.protocol, name="protocol"),
]
