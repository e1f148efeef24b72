from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from adjudication.models import ApiToken, Feed, Member, Scope
from adjudication.people.tokens import create_token, managed_by, revoke
from adjudication.views.forms import errors_onto, posted
from adjudication.views.scoping import in_workspace, scoped


def lifetime_field() -> forms.Field:
    choices = [(7, "A week"), (30, "30 days"), (90, "90 days"), (365, "A year")]
    return forms.TypedChoiceField(label="Lasts", choices=choices, coerce=int, initial=90)


class TokenForm(forms.Form):
    name = forms.CharField(max_length=200, help_text="What will use it, such as “nightly audit”.")
    scopes = forms.TypedMultipleChoiceField(
        label="It may change",
        coerce=Scope,
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="With nothing ticked, it can only read.",
    )
    days = lifetime_field()

    def offer(self, scopes: list[Scope]) -> None:
        self.fields["scopes"].choices = [(scope.value, scope.label) for scope in scopes]  # type: ignore[attr-defined]
        if not scopes:
            del self.fields["scopes"]


@never_cache
@in_workspace()
def tokens(request: HttpRequest, actor: Member) -> HttpResponse:
    form, secret = TokenForm(posted(request)), ""
    form.offer([scope for scope in Scope if scope.is_open_to(actor)])
    if form.is_valid():
        with errors_onto(form):
            secret = create_token(actor=actor, **form.cleaned_data)
    context = {
        "form": form,
        "secret": secret,
        "tokens": managed_by(actor, ApiToken).select_related("member").order_by("-pk"),
        "api_url": request.build_absolute_uri(reverse("api-studies-list")),
    }
    return render(request, "api/tokens.html", context)


@require_POST
@scoped(ApiToken)
def revoke_token(request: HttpRequest, actor: Member, token: ApiToken) -> HttpResponse:
    revoke(actor=actor, credential=token)
    messages.success(request, f"The token “{token}” is revoked.")
    return redirect("tokens")


@require_POST
@scoped(Feed)
def revoke_feed(request: HttpRequest, actor: Member, feed: Feed) -> HttpResponse:
    revoke(actor=actor, credential=feed)
    messages.success(request, "The feed link is revoked.")
    if feed.run_id:
        return redirect("run-exports", feed.run_id)
    return redirect("exports", feed.study_id)
