from django.urls import path

from adjudication.views.runs import pages

urlpatterns = [
    path("studies/<int:pk>/runs/", pages.runs, name="runs"),
    path("runs/<int:pk>/", pages.run, name="run"),
    path("runs/<int:pk>/pause/", pages.pause, name="pause-run"),
    path("runs/<int:pk>/cancel/", pages.cancel, name="cancel-run"),
    path("runs/<int:pk>/read-again/", pages.reread, name="reread"),
]
