"""Puts every lesson on trial in a real peer, and compares the verdicts with the lesson's exact effect.

The rules: three trials a lesson, each in a new home at the default threshold. A lesson helps if the model
gets more of its topic's prompts right with it than without. The gate should absorb those lessons, and no others.
"""

import itertools
import json
import os
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path

HERE = Path(__file__).resolve().parent
A2A = ["node", str(HERE.parents[1] / "reference-peer/bin/a2a.js")]
TRIALS_PER_LESSON = 3
TRIAL_DEADLINE_SECONDS = 900
# The first run includes loading the model, which is slow on a busy machine.
CONFIG = {"trials": {"rules": {"runTimeoutMs": 300_000}}}
# The model sees the id, so it must not tell the kinds of lesson apart.
LESSON_ID = "lesson-1"


def a2a(home, *args, stdin=None):
    command = [*A2A, *args, "--home", str(home), "--json"]
    result = subprocess.run(command, input=stdin, capture_output=True, text=True)
    # Status 1 also stands for a peer's rejection, which is a result here.
    if not result.stdout or "error" in (answer := json.loads(result.stdout)):
        sys.exit(f"a2a {args[0]} failed: {result.stdout}{result.stderr}")
    return answer


def read_url(server, log):
    printed = b""
    for line in server.stdout:
        printed += line
        if line.startswith(b"}"):
            break
    return json.loads(printed or "{}").get("url") or sys.exit(f"a2a serve failed: {printed}{log.read_text()}")


def wait_for_report(home):
    deadline = time.monotonic() + TRIAL_DEADLINE_SECONDS
    # A trial that is still running has no report.
    while not (reports := [t["report"] for t in a2a(home, "show", LESSON_ID)["trials"] if "report" in t]):
        if time.monotonic() > deadline:
            sys.exit(f"no trial ended within {TRIAL_DEADLINE_SECONDS} s")
        time.sleep(5)
    (report,) = reports
    if report["verdict"] == "no_evidence":
        sys.exit(f"{report['summary']}: {report.get('cause')}")
    return report


def run_trial(target, content, scratch):
    """The report of a new peer, and the lesson as that peer wrapped it."""
    folder = Path(tempfile.mkdtemp(dir=scratch))
    home, requests = folder / "receiver", folder / "requests.jsonl"
    home.mkdir(mode=0o700)
    (home / "config.json").write_text(json.dumps(CONFIG))
    command = f"tee {shlex.quote(str(requests))} | {shlex.join([sys.executable, str(HERE / 'evaluator.py')])}"
    serve = [*A2A, "serve", "--home", str(home), "--port", "0", "--json", "--trial-command", command]
    absorption = {"method": "prompt_injection", "target": target}
    packet = {"id": LESSON_ID, "type": "failure_mode", "content": content, "absorption": absorption}
    log = folder / "serve.log"
    with log.open("w") as errors, subprocess.Popen(serve, stdout=subprocess.PIPE, stderr=errors) as server:
        try:
            a2a(scratch / "sender", "send", "-", "--to", read_url(server, log), stdin=json.dumps(packet))
            report = wait_for_report(home)
        finally:
            server.terminate()
    # Exactly one context besides the empty one: the baseline was clean.
    (context,) = {json.loads(line)["context"] for line in requests.read_bytes().splitlines()} - {""}
    return report, context


def measure(run_task, topic, context):
    """Accuracy and mean tokens over every prompt that a seed can draw for the topic."""
    orders = itertools.permutations([topic["right_fix"], *topic["wrong_fixes"]])
    tasks = itertools.product(topic["errors"], orders)
    answers = [run_task(error, fixes, topic["right_fix"], context) for error, fixes in tasks]
    return [sum(answer[key] for answer in answers) / len(answers) for key in ("score", "cost")]


def describe(report):
    rates = f"{report['baselineRate']:.2f} → {report['trialRate']:.2f}"
    return f"`{report['verdict']}` {report['pairsRun']}, {rates}"


def print_row(*cells):
    print(f"| {' | '.join(cells)} |", flush=True)


def main(scratch):
    # model.py reads this when it is imported, here and under each peer.
    os.environ.setdefault("EVALUATOR_CACHE", str(scratch / "choices"))
    import evaluator
    import model

    model.load_model()  # Downloads it, outside any trial.
    trial_names = [f"Trial {number + 1}" for number in range(TRIALS_PER_LESSON)]
    header = ["Topic", "Lesson", "Accuracy", "Tokens", *trial_names]
    print_row(*header)
    print_row(*["---"] * len(header))
    for target, lessons in json.loads((HERE / "lessons.json").read_text(encoding="utf-8")).items():
        topic = evaluator.TOPICS[target]
        for kind, content in lessons.items():
            first, context = run_trial(target, content, scratch)
            before, tokens_before = measure(evaluator.run_task, topic, "")
            after, tokens_after = measure(evaluator.run_task, topic, context)
            others = [run_trial(target, content, scratch)[0] for _ in range(TRIALS_PER_LESSON - 1)]
            effects = f"{before:.2f} → {after:.2f}", f"{tokens_before:.0f} → {tokens_after:.0f}"
            print_row(f"`{target}`", kind, *effects, *map(describe, [first, *others]))


if __name__ == "__main__":
    # The study's peers must not reach the user's own database or key.
    for name in [name for name in os.environ if name.startswith("A2A_")]:
        del os.environ[name]
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
