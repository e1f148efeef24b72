from adjudication.models.jobs import ExportPiece, Job, JobState
from adjudication.models.judges import Judge, JudgeVersion
from adjudication.models.monitoring import Alert, DriftCheck, Grade, Mark, SampledCase, Schedule
from adjudication.models.operations import DeletedWorkspace, Heartbeat
from adjudication.models.people import (
    ABILITIES,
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
from adjudication.models.repairs import Exposure, Reach, Repair
from adjudication.models.review import (
    EquivalenceDecision,
    Opinion,
    Seat,
    Sighting,
    Transition,
    TransitionRecord,
)
from adjudication.models.runs import Attempt, Call, Reading, Request, Run, RunState, Trial
from adjudication.models.sheets import (
    MAX_FILE_NAME,
    Purpose,
    Resubmission,
    RunFile,
    SheetRow,
    Upload,
)
from adjudication.models.studies import Case, Origin, Study, Variant
from adjudication.models.tokens import ApiToken, Credential, Feed, Scope, TableName
