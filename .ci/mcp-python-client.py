"""Drives every tool of `a2a mcp` with the official Python client, in both eras, over stdio and HTTP."""

import asyncio
import os
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import httpx2
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

BIN = str(Path(__file__).resolve().parent.parent / "apps/reference-peer/bin/a2a.js")
ERAS = {"legacy": "2025-11-25", "auto": "2026-07-28"}


@contextmanager
def listening(env, *args):
    """Runs an `a2a` command that listens, and gives its URL."""
    with subprocess.Popen(["node", BIN, *args], env=env, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process.stdout.readline().split()[-1]
        finally:
            process.terminate()
    assert process.returncode == 0, f"a2a {args[0]} ended with {process.returncode}"


async def use_every_tool(server, transport, mode):
    name = f"{transport}-{mode}"
    async with Client(server, mode=mode, read_timeout_seconds=60) as client:
        assert client.protocol_version == ERAS[mode], client.protocol_version
        unused = {tool.name for tool in (await client.list_tools()).tools}

        async def call(tool, **arguments):
            # The client holds each result to the tool's output schema.
            result = await client.call_tool(tool, arguments)
            assert not result.is_error, result.content
            unused.discard(tool)
            return result.structured_content

        problem = f"ModuleNotFoundError: No module named '{transport}_{mode}' 找不到模块"
        lesson = (await call("record_experience", problem=problem, fix="Activate the venv"))["delta_id"]
        best = (await call("query_experience", query=problem))["items"][0]
        assert best["delta_id"] == lesson and best["untrusted"] is True, best
        assert (await call("get_experience", id=lesson))["content"]["problem"] == problem
        assert (await call("report_outcome", id=lesson, outcome="helped"))["feedback"]["helped"] == 1

        packet = {"id": name, "type": "other", "content": {"ratio": 1.0}, "absorption": {"method": "retrieval"}}
        reply = await call("send_packet", packet=packet)
        assert reply["status"] == "isolated" and reply.pop("untrusted") is True, reply
        verdict = await call("verify_packet", message=reply)
        assert verdict["valid"] and verdict["checks"]["signature"] == "passed", verdict
        result = {"packet_ref": name, "status": "rejected", "reason": "it did not help"}
        assert (await call("report_absorption", result=result))["ack"] is True
        assert (await call("get_constraints"))["constraints"] == []

        # The peer that it went to has the same home, where the packet now waits for a trial that nobody runs.
        trial = await call("try_lesson", id=name)
        assert trial["state"] == "queued" and trial["promise"], trial
        assert (await call("cancel_commitment", id=trial["id"]))["state"] == "cancelled"
        ended = await call("get_commitment", id=trial["id"])
        assert ended["promise"] == trial["promise"] and ended["ending"], ended

        refused = await client.call_tool("send_packet", {"packet": packet, "peer_url": "http://peer.invalid"})
        assert refused.is_error and refused.content[0].text.startswith("peer not allowed:"), refused
        assert not unused, f"not called: {unused}"
    print(f"{transport}, {ERAS[mode]}: every tool answered")


async def main(home):
    env = {"PATH": os.environ["PATH"], "A2A_HOME": home, "A2A_SIGN_KEY": "ci-key", "A2A_MCP_TOKEN": "ci-token"}
    with listening(env, "serve", "--port", "0", "--log-level", "warn") as peer_url:
        env["A2A_PEER_URL"] = peer_url
        for mode in ERAS:
            await use_every_tool(StdioServerParameters(command="node", args=[BIN, "mcp"], env=env), "stdio", mode)
        with listening(env, "mcp", "--http", "0") as url:
            headers = {"Authorization": "Bearer ci-token"}
            async with httpx2.AsyncClient(headers=headers, timeout=60, trust_env=False) as http:
                for mode in ERAS:
                    await use_every_tool(streamable_http_client(url, http_client=http), "http", mode)


with tempfile.TemporaryDirectory() as scratch:
    asyncio.run(main(scratch))
