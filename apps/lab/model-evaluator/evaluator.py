"""An evaluator for `a2a serve --trial-command`: a language model picks the fix for an error."""

import json
import random
import sys
from pathlib import Path

from model import LETTERS, choose

TOPICS = json.loads(Path(__file__).with_name("tasks.json").read_text(encoding="utf-8"))


def run_task(error, fixes, right_fix, context):
    options = "\n".join(f"{letter}. {fix}" for letter, fix in zip(LETTERS, fixes, strict=True))
    question = f"Question: {error} What is the best fix?\nOptions:\n{options}\nAnswer with A, B or C."
    choice, count = choose(f"{context}\n\n{question}" if context else question)
    return {"score": int(fixes[choice] == right_fix), "cost": count}


def evaluate(request):
    topic = TOPICS.get(request["topic"].get("target"))
    if topic is None:
        return {"skip": True}
    draw = random.Random(request["seed"])
    error = draw.choice(topic["errors"])
    fixes = [topic["right_fix"], *topic["wrong_fixes"]]
    draw.shuffle(fixes)
    return run_task(error, fixes, topic["right_fix"], request["context"])


if __name__ == "__main__":
    for line in sys.stdin.buffer:
        print(json.dumps(evaluate(json.loads(line))), flush=True)
