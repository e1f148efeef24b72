from django.urls import path

from reports.views import lab, monitoring

urlpatterns = [
    path("lab/", lab.lab, name="bias-lab"),
    path("studies/<int:pk>/monitoring/", monitoring.monitoring, name="monitoring"),
    path("schedules/<int:pk>/", monitoring.schedule, name="schedule"),
    path("schedules/<int:pk>/check/", monitoring.check_now, name="check-now"),
    path("schedules/<int:pk>/stop/", monitoring.stop, name="stop-schedule"),
    path("alerts/<int:pk>/dismiss/", monitoring.dismiss, name="dismiss-alert"),
]
