from django.urls import path

from adjudication.views import accounts, people, tokens

urlpatterns = [
    path("login/<str:token>/", accounts.login_link, name="login-link"),
    path("account/", people.account, name="account"),
    path("workspaces/<int:pk>/", people.switch, name="switch"),
    path("people/", people.people, name="people"),
    path("people/<int:pk>/", people.member, name="member"),
    path("invitations/<int:pk>/withdraw/", people.withdraw, name="withdraw-invitation"),
    path("join/<str:token>/", people.invitation, name="invitation"),
    path("tokens/", tokens.tokens, name="tokens"),
    path("tokens/<int:pk>/revoke/", tokens.revoke_token, name="revoke-token"),
    path("feeds/<int:pk>/revoke/", tokens.revoke_feed, name="revoke-feed"),
]
