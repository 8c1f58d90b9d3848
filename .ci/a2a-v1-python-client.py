"""Sends packets to `a2a serve --a2a-v1` with the official Python client of A2A 1.0, and reads the results."""

import asyncio
import hmac
import json
import os
import subprocess
import tempfile
import time
import uuid
from contextlib import asynccontextmanager
from pathlib import Path

import httpx
from a2a.client import ClientConfig, create_client
from a2a.helpers import get_data_parts, new_data_part, new_text_part
from a2a.types import ContentTypeNotSupportedError, Message, Role, SendMessageRequest

BIN = str(Path(__file__).resolve().parent.parent / "apps/reference-peer/bin/a2a.js")
KEY = "ci-key"


@asynccontextmanager
async def serving(env, *flags):
    """Runs a peer, and gives a function that sends it one part and returns the data of the reply."""
    command = ["node", BIN, "serve", "--a2a-v1", "--port", "0", "--log-level", "warn", *flags]
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True) as process:
        try:
            url = process.stdout.readline().split()[-1]
            async with httpx.AsyncClient(timeout=60, trust_env=False) as http:
                client = await create_client(url, ClientConfig(httpx_client=http))

                async def send(part):
                    message = Message(message_id=str(uuid.uuid4()), role=Role.ROLE_USER, parts=[part])
                    [reply] = [event async for event in client.send_message(SendMessageRequest(message=message))]
                    [data] = get_data_parts(reply.message.parts)
                    return data

                yield send
        finally:
            process.terminate()
    assert process.returncode == 0, f"a2a serve ended with {process.returncode}"


def a2a(env, *args):
    return json.loads(subprocess.check_output(["node", BIN, *args, "--json"], env=env))


def packet(name, **content):
    return {"id": name, "type": "other", "content": {"tip": name, **content}, "absorption": {"method": "retrieval"}}


def hmac_of(message):
    covered = {name: value for name, value in message.items() if name != "signature"}
    text = json.dumps(covered, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    return hmac.new(KEY.encode(), text.encode(), "sha256").hexdigest()


def signed(message, respell=lambda message: message):
    stamped = respell({**message, "nonce": uuid.uuid4().hex, "timestamp": int(time.time())})
    return new_data_part({**stamped, "signature": {"alg": "hmac-sha256", "value": hmac_of(stamped)}})


def as_floats(message):
    return json.loads(json.dumps(message), parse_int=float)


def as_integers(message):
    return json.loads(json.dumps(message), parse_float=lambda text: int(text[:-2]) if text.endswith(".0") else float(text))


async def main(home):
    env = {"PATH": os.environ["PATH"], "A2A_HOME": home}
    async with serving(env) as send:
        result = await send(new_data_part(packet("plain 找不到"), "application/json"))
        assert (result["packet_ref"], result["status"]) == ("plain 找不到", "isolated"), result
        assert [lesson["id"] for lesson in a2a(env, "list")] == ["plain 找不到"]
        assert (await send(new_data_part(result)))["ack"] is True
        try:
            await send(new_text_part("hello"))
        except ContentTypeNotSupportedError:
            pass
        else:
            raise AssertionError("a text part was accepted")
    print("anonymous: a packet got its result, a result its ack, and text its error")

    # With an evaluator the result holds integers and fractions, which its signature has to survive.
    evaluator = """python3 -uc 'import json, sys
for line in sys.stdin: print(json.dumps({"score": 0.75 if json.loads(line)["lessons"] else 0}))'"""
    flags = ["--replay-window", "600", "--trial-command", evaluator]
    async with serving({**env, "A2A_SIGN_KEY": KEY}, *flags) as send:
        result = await send(signed(packet("integers", retries=3, ratio=0.5)))
        assert result["status"] == "absorbed", result
        assert result["signature"]["value"] == hmac_of(as_integers(result)) != hmac_of(result), result

        mixed = packet("mixed", retries=3, ratio=1.0)
        for part in [new_data_part(mixed), signed(mixed), signed(packet("large", count=2**60 + 1))]:
            assert (await send(part))["reason"] == "signature verification failed"
        result = await send(signed(mixed, as_floats))
        assert result["packet_ref"] == "mixed" and "effect_summary" in result, result
    print("with an HMAC: signatures hold both ways, and fail where the numbers cannot be restored")


with tempfile.TemporaryDirectory() as scratch:
    asyncio.run(main(scratch))
