from django.urls import path

from adjudication.views.people import workspace

urlpatterns = [
    path("workspace/", workspace.audit_log, name="workspace"),
    path("workspace/workers/", workspace.workers, name="workers"),
    path("workspaces/<int:pk>/data/", workspace.data, name="workspace-data"),
    path("workspaces/<int:pk>/export/", workspace.export, name="export-workspace"),
]
