from django.urls import path

from adjudication.views import judges

urlpatterns = [
    path("judges/", judges.judges, name="judges"),
    path("judges/new/", judges.new, name="new-judge"),
    path("judges/<int:pk>/", judges.judge, name="judge"),
    path("judges/<int:pk>/edit/", judges.edit, name="edit-judge"),
    path("judges/<int:pk>/test/", judges.test, name="test-judge"),
]
