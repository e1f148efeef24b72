"""Evidence packs, the links to them, buyers' decisions on them and the keys that sign them."""

from io import BytesIO

from django.db.models import QuerySet
from django.http import FileResponse
from django_filters import CharFilter, FilterSet
from drf_spectacular.utils import extend_schema
from msgspec import Struct
from msgspec.structs import asdict
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from adjudication.access import require
from adjudication.api.base import HOW, Resource, record
from adjudication.api.bodies import Body, Id, Label, Text, file_body
from adjudication.api.fields import IdFilter, Shown
from adjudication.api.schema import FILE
from adjudication.models import Ability, Run, Scope
from reports.models import BuyerDecision, BuyerLink, Choice, Pack, SigningKey
from reports.packs.buying import import_pack, record_decision
from reports.packs.issuing import issue_pack, withdraw_pack
from reports.packs.records import Choices
from reports.packs.sharing import DEFAULT_DAYS, revoke_link, share_pack
from reports.packs.stored import download_pack, open_pack
from reports.stats.results import Report

ZIP = "application/zip"


class PackSerializer(Shown):
    """Its verdict is in its report, so that listing packs unblinds nobody."""

    standing = serializers.ChoiceField(["current", "superseded", "withdrawn"])

    class Meta:
        model = Pack
        fields = (
            *("id", "uid", "run", "study", "judge", "vendor", "issuer", "issuer_role", "label"),
            *("issued_at", "standing", "supersedes", "sha256", "size", "public_key", "unchecked"),
        )


class BuyerLinkSerializer(Shown):
    class Meta:
        model = BuyerLink
        fields = (
            *("id", "pack", "recipient", "author", "created_at", "expires_at", "revoked_at"),
            "last_opened_at",
        )


class BuyerDecisionSerializer(Shown):
    class Meta:
        model = BuyerDecision
        fields = ("id", "pack", "choice", "reason", "author", "created_at")


class SigningKeySerializer(Shown):
    fingerprint = serializers.CharField()

    class Meta:
        model = SigningKey
        fields = ("id", "public_key", "fingerprint", "created_at", "retired_at")


class PackFilters(FilterSet):
    run = IdFilter()
    vendor = CharFilter()


class OfPackFilters(FilterSet):
    pack = IdFilter()


class IssuerKey(serializers.Serializer):
    public_key = serializers.CharField(max_length=1000, help_text="As it came, apart from the zip.")


class NewPack(Body):
    run: Id
    choices: Choices = Choices()
    supersedes: Id | None = None


class NewWithdrawal(Body):
    reason: Text


class NewBuyerLink(Body):
    pack: Id
    recipient: Label
    days: int = DEFAULT_DAYS


class LinkAddress(Struct):
    """`url` is shown this once."""

    id: int
    url: str


class NewBuyerDecision(Body):
    pack: Id
    choice: Choice
    reason: Text


class Packs(Resource):
    model, scope = Pack, Scope.PACKS
    serializer_class, filterset_class = PackSerializer, PackFilters

    def rows(self) -> QuerySet:
        return super().rows().select_related("withdrawal", "successor")

    @extend_schema(request=NewPack)
    def create(self, request: Request) -> Response:
        """Builds and signs a finished run's pack at once, without the page's preview."""
        new = self.body(NewPack)
        pack = issue_pack(
            actor=self.actor,
            run=self.find(Run, new.run),
            choices=new.choices,
            supersedes=self.find(Pack, new.supersedes) if new.supersedes else None,
        )
        return self.shown(pack, 201)

    @extend_schema(
        parameters=[IssuerKey],
        request={"application/octet-stream": FILE},
        responses={201: PackSerializer},
    )
    @action(["POST"], detail=False, url_path="import")
    def import_pack(self, request: Request) -> Response:
        """The body is a vendor's zip. It is kept only if its signature and figures verify."""
        require(self.actor, Ability.LEAD)  # before the body is read
        key = self.query(IssuerKey)["public_key"]
        pack = import_pack(actor=self.actor, content=file_body(request), public_key=key)
        return self.shown(pack, 201)

    @extend_schema(responses={(200, ZIP): FILE})
    @action(detail=True)
    def download(self, request: Request, pk: str) -> FileResponse:
        pack = self.get_object()
        zipped = BytesIO(download_pack(self.actor, pack))
        return FileResponse(zipped, as_attachment=True, filename=pack.file_name, content_type=ZIP)

    @extend_schema(responses=Report)
    @action(detail=True)
    def report(self, request: Request, pk: str) -> Response:
        return record(open_pack(self.actor, self.get_object(), HOW).report)

    @extend_schema(request=NewWithdrawal)
    @action(["POST"], detail=True)
    def withdraw(self, request: Request, pk: str) -> Response:
        pack = self.get_object()
        withdraw_pack(actor=self.actor, pack=pack, reason=self.body(NewWithdrawal).reason)
        return self.shown(pack)


class BuyerLinks(Resource):
    model, scope = BuyerLink, Scope.PACKS
    serializer_class, filterset_class = BuyerLinkSerializer, OfPackFilters

    @extend_schema(request=NewBuyerLink, responses={201: LinkAddress})
    def create(self, request: Request) -> Response:
        fields = asdict(self.body(NewBuyerLink))
        pack = self.find(Pack, fields.pop("pack"))
        link, path = share_pack(actor=self.actor, pack=pack, **fields)
        return record(LinkAddress(link.pk, request.build_absolute_uri(path)), 201)

    def destroy(self, request: Request, pk: str) -> Response:
        """Revokes it."""
        revoke_link(actor=self.actor, link=self.get_object())
        return Response(status=204)


class BuyerDecisions(Resource):
    """The latest on each pack stands."""

    model, scope = BuyerDecision, Scope.PACKS
    serializer_class, filterset_class = BuyerDecisionSerializer, OfPackFilters

    @extend_schema(request=NewBuyerDecision)
    def create(self, request: Request) -> Response:
        fields = asdict(self.body(NewBuyerDecision))
        pack = self.find(Pack, fields.pop("pack"))
        return self.shown(record_decision(actor=self.actor, pack=pack, **fields), 201)


class SigningKeys(Resource):
    model, serializer_class = SigningKey, SigningKeySerializer
