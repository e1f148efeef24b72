from django.urls import path

from adjudication.views import (
    cases,
    drafting,
    jobs,
    protocols,
    studies,
    variants,
)

urlpatterns = [
    path("", studies.home, name="home"),
    path("jobs/<int:pk>/", jobs.job, name="job"),
    path("studies/", studies.studies, name="studies"),
    path("studies/new/", studies.new, name="new-study"),
    path("studies/<int:pk>/", studies.overview, name="study"),
    path("studies/<int:pk>/edit/", studies.edit, name="edit-study"),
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
