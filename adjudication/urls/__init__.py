from adjudication.urls import imports, judges, operations, studies

urlpatterns = [
    *studies.urlpatterns,
    *imports.urlpatterns,
    *judges.urlpatterns,
    *operations.urlpatterns,
]
