"""Inspect AI, tuned for throughput. Use: PROMPTS.json URL CONCURRENCY"""

import json
import sys
import time
from pathlib import Path

import inspect_ai
from inspect_ai.dataset import Sample
from inspect_ai.scorer import includes
from inspect_ai.solver import generate

samples = [Sample(input=text, target="pass") for text in json.loads(Path(sys.argv[1]).read_text())]
[log] = inspect_ai.eval(
    inspect_ai.Task(dataset=samples, solver=generate(), scorer=includes()),
    model="openai-api/mock/mock",
    model_base_url=sys.argv[2],
    model_args={"api_key": "none"},
    max_connections=int(sys.argv[3]),
    log_realtime=False,
    ctl_server=False,
    log_buffer=1000,
    score_display=False,
    display="none",
)
assert log.status == "success", log.error
print(time.time())
