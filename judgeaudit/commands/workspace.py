from argparse import Namespace

from django.urls import reverse

from adjudication.people.accounts import create_workspace_for
from judgeaudit.commands.exits import Exit
from judgeaudit.commands.serve import DEFAULT_PORT, login_url


def main(arguments: Namespace) -> Exit:
    owner = create_workspace_for(email=arguments.email, name=arguments.name)
    print(login_url(owner.user, DEFAULT_PORT, reverse("switch", args=[owner.workspace_id])))
    return Exit.OK
