from reports.urls import comparison, monitoring, packs, repairs, results

urlpatterns = [
    pattern
    for subject in (results, packs, comparison, repairs, monitoring)
    for pattern in subject.urlpatterns
]
