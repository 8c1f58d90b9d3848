#!/usr/bin/env python3
"""Checks that schema/ and the validators built from it accept and refuse what upstream's schemas do.

Usage: schema-differential.py UPSTREAM_DIR

UPSTREAM_DIR holds schemas/, examples/ and datasets/. Needs `jsonschema` and a built @a2a/core.
"""

import itertools
import json
import random
import subprocess
import sys
from collections import Counter
from pathlib import Path

from jsonschema import Draft202012Validator
from referencing import Registry, Resource

HERE = Path(__file__).resolve().parent
SEED = 1
RANDOM_MUTANTS = 3000
# For each kind. Agreement means little if nearly everything is valid, or nearly nothing.
MIN_VALID, MIN_INVALID = 150, 600

SCHEMA_FILES = {
    "packet": "experience-packet.schema.json",
    "profile": "agent-profile.schema.json",
    "result": "absorption-result.schema.json",
    "negotiation": "negotiation.schema.json",
}
NESTED = ("offered_packet", "conditional_packet")

DELIVERY = {"version": "0.4", "nonce": "n", "timestamp": 1, "signature": {"alg": "a", "value": "v"}}
BARE_PACKET = {"id": "p", "type": "other", "content": {}, "absorption": {"method": "retrieval"}}
PACKET = {
    **BARE_PACKET,
    **DELIVERY,
    "absorption": {"method": "retrieval", "target": "t", "hint": "h"},
    "expiry": {},
    "prior_outcomes": {"absorbed_count": 1, "rejected_count": 1, "last_status": "none"},
    "provenance": {"source_ref": "s", "chain": ["c"]},
    "verification_claim": {
        "expected_effect": "e", "replay_hint": "h", "scenario_ref": "s", "metric": "m", "value": 0.5,
        "repro": {"seed": 1, "model": "m", "n": 1},
    },
}
LISTS = ("constraints", "core_constraints", "improvement_prefs", "shareable_types", "interest_tags")
EFFECT = {"note": "n", "metrics": {"rate": 0.5}}
MOVE = {"proposal_id": "p", "negotiation_id": "n", **DELIVERY}
TERMS = {"target_constraint": "t", "constraint_scope": "s", "duration": "d", **dict.fromkeys(NESTED, BARE_PACKET)}

# Between them these hold every declared field, which `check_coverage` enforces.
FULL_MESSAGES = [
    ("packet", PACKET),
    ("profile", {**dict.fromkeys(LISTS, ["x"]), "identity": {"fingerprint": "f", "alg": "a"}, **DELIVERY}),
    ("result", {"packet_ref": "p", "status": "absorbed", "effect_summary": EFFECT, **DELIVERY}),
    ("result", {"packet_ref": "p", "status": "rejected", "reason": "r"}),
    ("result", {"packet_ref": "p", "status": "isolated", "reason": "r", "effect_summary": EFFECT}),
    ("negotiation", {**MOVE, **TERMS, "proposed_change": "c"}),
    ("negotiation", {**MOVE, "status": "accept"}),
    ("negotiation", {**MOVE, "status": "reject", "reason": "r"}),
    ("negotiation", {**MOVE, **TERMS, "status": "counter", "revised_change": "c"}),
]

REMOVED = object()
ANY_FIELD = [
    REMOVED, None, True, False, "", " ", "x", "\U0001f600", "1", [], [""], ["x", 1], [None], {}, {"x": None},
    -1, 0, 1, -0.0, 1.0, 0.5, 1e300, 10**400, -(10**400), float("nan"), float("inf"), float("-inf"),
]
UNKNOWN_NAMES = ["extra", "", "__proto__", "constructor"]
# Python's whitespace with the characters on either side of it, and what others count as whitespace.
NEAR_BLANKS = sorted(
    {chr(code + step) for code in range(0x3001) if chr(code).isspace() for step in (-1, 0, 1)}
    | set("\0\u180e\ufeff")
)
TEXTS = [*NEAR_BLANKS, " \n\t", "\nx\n", " x "]
VERSIONS = [
    "0.3", "0.4.12", "00.04", "10.20.30", "9.9.9", "0", "0.", ".4", "0.4.", "0.4.1.2", "0..4", "0x4", "0.4x1",
    "v0.4", "0.4-rc", "-0.4", " 0.4", "0.4 ", "\n0.4", "0.4\n", "0.4\n\n", "0.4\r", "\u0660.\u0664", "0.\uff14",
    "0.\u00b2",
]


def timestamps():
    """One part at a time is moved to, and past, the edges of its range."""
    usual = ["2026", "-", "03", "-", "14", "T", "09", ":", "26", ":", "53", "", "Z"]
    two_digits = [f"{n:02}" for n in (0, 1, 9, 10, 12, 13, 19, 20, 23, 24, 29, 30, 31, 32, 59, 60)] + ["1", "001"]
    edges = [
        ["0000", "9999", "026", "12026", "+2026", " 2026", "\n2026", "\u0662026"], ["", "/"], two_digits,
        ["", "/"], two_digits, ["t", " ", ""], two_digits, ["", "."], two_digits, ["", "."], two_digits,
        ["." + "9" * length for length in range(11)] + [",123", "x123"],
        ["", "z", "Z\n", "Z ", "ZZ", "+0800", "+08", "08:00", "+08:00:00", "Z+08:00"]
        + [zone for n in two_digits for zone in (f"+{n}:00", f"-00:{n}")],
    ]
    for index, parts in enumerate(edges):
        yield from ("".join([*usual[:index], part, *usual[index + 1:]]) for part in parts)
    yield from ("2026-02-30T00:00:00Z", "2026-03-14", "2026-03-14T09:26Z", "1773480413")


def walk(value, path=()):
    yield path, value
    if isinstance(value, (dict, list)):
        for key, member in value.items() if isinstance(value, dict) else enumerate(value):
            yield from walk(member, (*path, key))


def edited(value, path, replacement):
    if not path:
        return None if replacement is REMOVED else replacement
    copy, key = value.copy(), path[0]
    if len(path) > 1:
        copy[key] = edited(value[key], path[1:], replacement)
    elif replacement is REMOVED:
        del copy[key]
    else:
        copy[key] = replacement
    return copy


class Mutator:
    def __init__(self, schemas):
        nodes = [node for _, node in walk(schemas) if isinstance(node, dict)]
        self.declared = {name for node in nodes for name in node.get("properties", ())}
        words = sorted({word for node in nodes for word in node.get("enum", [node.get("const")]) if word})
        choices = [*words, *(word.upper() for word in words), "propose", "other "]
        self.values_by_name = {
            **dict.fromkeys(("type", "method", "status", "last_status"), choices),
            **dict.fromkeys(("reason", "note"), TEXTS),
            "version": VERSIONS,
            "timestamp": list(timestamps()),
        }
        self.fields = {
            path[-1]: value
            for _, message in FULL_MESSAGES
            for path, value in walk(message)
            if path and isinstance(path[-1], str)
        }

    def check_coverage(self):
        if missing := self.declared - self.fields.keys():
            sys.exit(f"add these declared fields to FULL_MESSAGES: {', '.join(sorted(missing))}")

    def edits(self, path, value):
        """Every (path, replacement) that is tried at one place in a message."""
        special = self.values_by_name.get(path[-1], []) if path else []
        edits = [(path, replacement) for replacement in ANY_FIELD + special]
        if isinstance(value, dict):
            additions = {**self.fields, **dict.fromkeys(UNKNOWN_NAMES, "x")}
            edits += [((*path, name), member) for name, member in additions.items() if name not in value]
        return edits

    def single_edits(self):
        for kind, message in FULL_MESSAGES:
            for path, value in walk(message):
                # Random edits reach inside nested packets, which are slow to validate.
                if len(path) < 2 or path[0] not in NESTED:
                    yield from ((kind, edited(message, *edit)) for edit in self.edits(path, value))

    def branch_mixes(self):
        names = ["proposal_id", "target_constraint", "proposed_change", "revised_change", "reason", "duration", *NESTED]
        for status in ({}, {"status": "accept"}, {"status": "reject"}, {"status": "counter"}):
            for kept in itertools.product((False, True), repeat=len(names)):
                yield "negotiation", {**status, **{n: self.fields[n] for n in itertools.compress(names, kept)}}

    def random_edits(self, originals, rng):
        nesting = [
            ("negotiation", {"proposal_id": "p", **move, name: PACKET})
            for move in ({"target_constraint": "t", "proposed_change": "c"}, {"revised_change": "c"})
            for name in NESTED
        ]
        for _ in range(RANDOM_MUTANTS):
            kind, message = rng.choice(rng.choice([originals, originals, FULL_MESSAGES, nesting]))
            for _ in range(rng.choice((1, 1, 2, 3))):
                message = edited(message, *rng.choice(self.edits(*rng.choice(list(walk(message))))))
            yield kind, message


def read_json(file):
    return json.loads(file.read_text(encoding="utf-8"))


def read_schemas(folder):
    return {kind: read_json(folder / name) for kind, name in SCHEMA_FILES.items()}


def validators_for(schemas):
    registry = Registry().with_resources((s["$id"], Resource.from_contents(s)) for s in schemas.values()).crawl()
    for schema in schemas.values():
        Draft202012Validator.check_schema(schema)
    return {kind: Draft202012Validator(schema, registry=registry) for kind, schema in schemas.items()}


def built_verdicts(cases):
    lines = "\n".join(json.dumps(case) for case in cases)
    node = subprocess.run(["node", HERE / "schema-differential.js"], input=lines, stdout=subprocess.PIPE, text=True)
    if node.returncode != 0:
        sys.exit("the built validators did not run; is @a2a/core built?")
    return json.loads(node.stdout)


TRAILING_NEWLINE = "`$` matches before a trailing newline"
FOREIGN_DIGIT = "`\\d` matches a non-ASCII digit"


def regex_accident(message):
    """What only Python's regular expressions let through, in a message that upstream accepts."""
    parts = [message, *(message[name] for name in NESTED if name in message)]
    if any(not part.get("version", "").isascii() for part in parts):
        return FOREIGN_DIGIT
    if any(str(part.get(name)).endswith("\n") for part in parts for name in ("version", "timestamp")):
        return TRAILING_NEWLINE
    return None


def main(upstream_dir):
    our_schemas, their_schemas = read_schemas(HERE.parent / "schema"), read_schemas(upstream_dir / "schemas")
    ours, theirs = validators_for(our_schemas), validators_for(their_schemas)
    mutator = Mutator([our_schemas, their_schemas])
    mutator.check_coverage()

    files = sorted(file for file in upstream_dir.rglob("*.json") if not file.name.endswith(".schema.json"))
    samples = [(kind, read_json(file)) for file in files for kind in SCHEMA_FILES]
    originals = [(kind, message) for kind, message in samples if theirs[kind].is_valid(message)]
    if not originals:
        sys.exit(f"no valid example under {upstream_dir}")
    mutants = [*mutator.single_edits(), *mutator.branch_mixes(), *mutator.random_edits(originals, random.Random(SEED))]
    cases = list({json.dumps(case): case for case in samples + FULL_MESSAGES + mutants}.values())

    tally, accidents, failures = Counter(), Counter(), []
    for (kind, message), built in zip(cases, built_verdicts(cases), strict=True):
        upstream, schema = theirs[kind].is_valid(message), ours[kind].is_valid(message)
        accident = regex_accident(message) if upstream else None
        tally[kind, upstream] += 1
        accidents[accident] += 1
        # Here Python reads our patterns too, so its `$` lets the same newline through.
        if (schema, built) != (upstream and accident != FOREIGN_DIGIT, upstream and not accident):
            failures.append(f"{kind}: {upstream=} {schema=} {built=} {json.dumps(message)}")

    print(f"{len(cases)} distinct messages, from {len(files)} files and seed {SEED}")
    for kind in SCHEMA_FILES:
        print(f"  {kind}: {tally[kind, True]} valid, {tally[kind, False]} invalid")
        if tally[kind, True] < MIN_VALID or tally[kind, False] < MIN_INVALID:
            failures.append(f"{kind}: needs {MIN_VALID} valid and {MIN_INVALID} invalid messages")
    for accident in (TRAILING_NEWLINE, FOREIGN_DIGIT):
        print(f"  refused by us, and valid upstream only because {accident}: {accidents[accident]}")
    if failures:
        sys.exit("\n".join([f"{len(failures)} failures, shortest first:", *sorted(failures, key=len)[:10]]))
    print("no other difference")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
