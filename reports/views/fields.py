from django import forms

from adjudication.models import Run


class RunField(forms.ModelChoiceField):
    def label_from_instance(self, run: Run) -> str:
        return f"{run}: {run.judge_version}, on protocol {run.protocol.number}"
