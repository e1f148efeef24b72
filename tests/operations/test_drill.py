import json
import subprocess
import sys

import pytest

from tests import services
from tests.deployment import COMPOSE_FILE


@pytest.mark.skipif(not services.PG_CTL, reason="PostgreSQL is not installed")
@pytest.mark.skipif(not services.REDIS_SERVER, reason="Redis is not installed")
def test_the_short_drill_passes():
    command = [sys.executable, "-m", "benchmarks.drill", "--short"]
    drill = subprocess.run(command, cwd=COMPOSE_FILE.parent, capture_output=True, text=True)
    assert drill.returncode == 0, drill.stdout + drill.stderr
    assert len(json.loads(drill.stdout)["faults"]) == 7
