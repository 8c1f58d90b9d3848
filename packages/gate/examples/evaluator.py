import json
import random
import sys


def run_task(seed, context):
    """Stands in for your agent: it calls a slow tool, and waits longer if a lesson says so."""
    latency = random.Random(seed).uniform(0, 10)
    timeout = 9 if "longer" in context else 3
    return latency < timeout


for line in sys.stdin:
    request = json.loads(line)
    if request["topic"].get("target") == "timeouts":
        answer = {"score": int(run_task(request["seed"], request["context"]))}
    else:
        answer = {"skip": True}
    print(json.dumps(answer), flush=True)
