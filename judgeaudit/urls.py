from django.urls import include, path

urlpatterns = [
    path("accounts/", include("allauth.urls")),
    path("api/v1/", include("reports.api.urls")),
    path("", include("adjudication.urls")),
    path("", include("reports.urls")),
]
