from reports.models.packs import (
    BuyerDecision,
    BuyerLink,
    Choice,
    Pack,
    PackFile,
    PendingPack,
    SigningKey,
    Withdrawal,
)
from reports.models.stored import StoredFigures
