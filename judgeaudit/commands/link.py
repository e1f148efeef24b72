from argparse import Namespace

from adjudication.errors import InputError
from adjudication.models import User
from adjudication.people.accounts import forget_password, local_owner, reset_two_factor
from judgeaudit.commands.exits import Exit
from judgeaudit.commands.serve import DEFAULT_PORT, login_url


def main(arguments: Namespace) -> Exit:
    email = arguments.email
    user = User.objects.filter(email=email.lower()).first() if email else local_owner().user
    if user is None:
        raise InputError(f"Nobody has the address {email}.")
    if arguments.reset_two_factor:
        reset_two_factor(user=user)
    if arguments.reset_password:
        forget_password(user=user)
    print(login_url(user, arguments.port or DEFAULT_PORT))
    return Exit.OK
