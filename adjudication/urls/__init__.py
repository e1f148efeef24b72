from adjudication.urls import imports, judges, operations, people, review, runs, studies

urlpatterns = [
    pattern
    for subject in (studies, imports, review, judges, runs, people, operations)
    for pattern in subject.urlpatterns
]
