from django.urls import path

from adjudication.views import runs

urlpatterns = [
    path("studies/<int:pk>/runs/", runs.runs, name="runs"),
    path("runs/<int:pk>/", runs.run, name="run"),
    path("runs/<int:pk>/pause/", runs.pause, name="pause-run"),
    path("runs/<int:pk>/cancel/", runs.cancel, name="cancel-run"),
    path("runs/<int:pk>/read-again/", runs.reread, name="reread"),
]
