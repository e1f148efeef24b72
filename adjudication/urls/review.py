from django.urls import path

from adjudication.views import desk, grade_desk, pair_desk, transition_desk

urlpatterns = [
    path("queue/", desk.queues, name="queues"),
    path("studies/<int:pk>/pairs/next/", desk.next_pair, name="next-pair"),
    path("pairs/<int:pk>/", pair_desk.pair, name="pair"),
    path("studies/<int:pk>/transitions/next/", desk.next_transition, name="next-transition"),
    path("transitions/<int:pk>/", transition_desk.transition, name="transition"),
    path("studies/<int:pk>/grades/next/", desk.next_grade, name="next-grade"),
    path("sampled/<int:pk>/", grade_desk.grade, name="grade"),
]
