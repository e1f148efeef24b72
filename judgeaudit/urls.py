from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.urls import include, path, re_path

from judgeaudit import health

# allauth's pages for signing up, for changing one's address and for tying on other identities.
# An unproven address must not become anyone's: invitations and single sign-on go by it.
CLOSED = r"^accounts/(?:signup/|email/|confirm-email/|social/|3rdparty/(?:signup/)?$)"


@login_not_required
def closed(request: HttpRequest) -> HttpResponse:
    raise Http404


urlpatterns = [
    path("health/", health.alive, name="health"),
    path("health/ready/", health.ready, name="health-ready"),
    path("health/work/", health.working, name="health-work"),
    re_path(CLOSED, closed),
    path("accounts/", include("allauth.urls")),
    path("api/v1/", include("reports.api.urls")),
    path("", include("adjudication.urls")),
    path("", include("reports.urls")),
]
