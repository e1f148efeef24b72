from reports.urls import comparison, exports, monitoring, packs, repairs, results

urlpatterns = [
    pattern
    for subject in (results, packs, comparison, exports, repairs, monitoring)
    for pattern in subject.urlpatterns
]
