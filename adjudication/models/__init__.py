from adjudication.models import monitoring, operations, repairs, sheets, tokens
from adjudication.models.jobs import Job, JobState
from adjudication.models.judges import Judge, JudgeVersion
from adjudication.models.people import (
    Ability,
    Event,
    Invitation,
    LoginLink,
    Member,
    Role,
    User,
    Workspace,
)
from adjudication.models.protocols import FROZEN_FIELDS, Amendment, Item, Protocol
from adjudication.models.review import (
    EquivalenceDecision,
    Opinion,
    Seat,
    Sighting,
    Transition,
    TransitionRecord,
)
from adjudication.models.runs import Attempt, Call, Reading, Request, Run, RunState, Trial
from adjudication.models.studies import Case, Origin, Study, Variant
