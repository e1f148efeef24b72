from django.urls import path

from adjudication.models import Purpose
from adjudication.views.imports import pages
from adjudication.views.runs import sheets

CASES, RECORDS = {"purpose": Purpose.CASES}, {"purpose": Purpose.RECORDS}

urlpatterns = [
    path("studies/<int:pk>/cases/import/", pages.start, CASES, name="import-cases"),
    path("studies/<int:pk>/cases/sample.csv", pages.sample, CASES, name="sample-cases"),
    path("studies/<int:pk>/runs/import/", pages.start, RECORDS, name="import-records"),
    path("studies/<int:pk>/runs/sample.csv", pages.sample, RECORDS, name="sample-records"),
    path("uploads/<int:pk>/", pages.preview, name="upload"),
    path("runs/<int:pk>/workbooks/<int:wave>/", sheets.workbook, name="vendor-workbook"),
    path("runs/<int:pk>/answers/", sheets.hand_in, name="hand-in-sheet"),
    path("runs/<int:pk>/close/", sheets.close, name="close-run"),
    path("answers/<int:pk>/", sheets.preview, name="returned-sheet"),
    path("files/<int:pk>/", sheets.kept_file, name="kept-file"),
]
