from reports.models import comparisons, packs
from reports.models.stored import StoredReport
