from adjudication.urls import judges, operations, studies

urlpatterns = [*studies.urlpatterns, *judges.urlpatterns, *operations.urlpatterns]
