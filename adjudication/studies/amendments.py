"""Who may read why a protocol was amended."""

from django.db.models import Exists, OuterRef, Q, QuerySet

from adjudication.access import owned
from adjudication.models import Amendment, Item, Member
from adjudication.review.sightings import text_is_readable
from adjudication.vocabulary import Split


def visible_amendments(actor: Member) -> QuerySet:
    """A reason is not `readable` if it could quote a held-out case that the actor has not opened.

    One for reading replies again could quote any of the protocol's cases.
    """
    held_out = Item.objects.filter(protocol=OuterRef("protocol"), split=Split.HELD_OUT)
    unopened = held_out.exclude(text_is_readable(actor, "case__"))
    of_its_case = Exists(unopened.filter(case_key=OuterRef("case_key")))
    quotes = Q(of_its_case) | Q(Exists(unopened), case_key="")
    return owned(actor, Amendment).annotate(readable=Q(author=actor) | ~quotes)
