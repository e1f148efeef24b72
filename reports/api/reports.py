from typing import cast

import msgspec
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from adjudication.access import find
from adjudication.errors import InputError
from adjudication.models import Run, User
from reports.stored import report_for


class RunReport(APIView):
    def get(self, request: Request, pk: int) -> Response:
        actor, run = find(cast(User, request.user), Run, pk)
        try:
            return Response(msgspec.to_builtins(report_for(actor, run, "the API")))
        except InputError as error:
            raise ValidationError(list(error.problems)) from error
