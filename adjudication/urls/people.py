from django.urls import path

from adjudication.views.people import accounts, members, tokens

urlpatterns = [
    path("login/<str:token>/", accounts.login_link, name="login-link"),
    path("account/", members.account, name="account"),
    path("workspaces/<int:pk>/", members.switch, name="switch"),
    path("people/", members.people, name="people"),
    path("people/<int:pk>/", members.member, name="member"),
    path("invitations/<int:pk>/withdraw/", members.withdraw, name="withdraw-invitation"),
    path("join/<str:token>/", members.invitation, name="invitation"),
    path("tokens/", tokens.tokens, name="tokens"),
    path("tokens/<int:pk>/revoke/", tokens.revoke_token, name="revoke-token"),
    path("feeds/<int:pk>/revoke/", tokens.revoke_feed, name="revoke-feed"),
]
