from django.urls import reverse

from adjudication.limits import Limits
from adjudication.models import Role, RunState
from tests.cast import audit, colleague, eventually, invoice_study, make_judge, settled, start
from tests.pages import submit, words


def test_every_limit_is_shown_and_can_be_changed(owner, client_of, judge_server, worker):
    run = audit(owner, invoice_study(owner, 2), judge_server, cap_calls=3)
    url = reverse("run", args=[run.pk])
    typed = {name: 50 + at for at, name in enumerate(Limits.__struct_fields__)} | {
        "cap_tokens": 999
    }
    submit(client_of(owner), url, **typed, keep_paused="")
    run.refresh_from_db()
    assert (run.state, run.limits) == (RunState.PAUSED, Limits(**typed))
    viewer = client_of(colleague(owner, "Vic", Role.VIEWER))
    assert "Pause after this many tokens 999" in words(viewer.get(url))
    assert viewer.post(url, typed).status_code == 403
    submit(client_of(owner), url)
    assert settled(run).complete
    assert "costing 60.00" in words(submit(client_of(owner), url, output_price=10**6))


def test_a_new_cap_reaches_a_run_that_is_under_way(owner, client_of, judge_server, worker):
    run = start(
        owner, invoice_study(owner, 20), make_judge(owner, judge_server), calls_per_minute=600
    )
    eventually(lambda: judge_server.bodies)
    submit(client_of(owner), reverse("run", args=[run.pk]), cap_calls=1)
    assert (settled(run).state, run.message) == (RunState.PAUSED, "The cap of 1 calls is reached.")
