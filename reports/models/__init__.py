from reports.models import packs
from reports.models.stored import StoredReport
