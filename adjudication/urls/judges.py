from django.urls import path

from adjudication.views.judges import pages

urlpatterns = [
    path("judges/", pages.judges, name="judges"),
    path("judges/new/", pages.new, name="new-judge"),
    path("judges/<int:pk>/", pages.judge, name="judge"),
    path("judges/<int:pk>/edit/", pages.edit, name="edit-judge"),
    path("judges/<int:pk>/test/", pages.test, name="test-judge"),
]
