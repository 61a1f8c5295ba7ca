"""Each vendor's real SDK, against a loopback server that speaks as much of its protocol as one request needs."""

import asyncio
import base64
import json
import re

import pytest
from aiohttp import web

from holdfast.config.schema import Model
from holdfast.inference.messages import BLOCKED, CUT_OFF, OVERFLOW, Message, Picture, Request
from holdfast.inference.policy import Policy
from standin.chat import serving
from standin.data import save_scan, write_scans
from standin.workspace import Workspace, bare, tables

provider = pytest.importorskip("holdfast.inference.provider", reason="the extra `providers` is not installed")

TEXT, TRACE = "Answer: Yes.", "The angle is blunted."


def anthropic(finish="end_turn"):
    content = [{"type": "thinking", "thinking": TRACE, "signature": "s"}, {"type": "text", "text": TEXT}]
    usage = {"input_tokens": 30, "cache_read_input_tokens": 70, "output_tokens": 9}
    usage["output_tokens_details"] = {"thinking_tokens": 5}
    message = {"id": "1", "type": "message", "role": "assistant", "model": "m"}
    return message | {"content": content, "stop_reason": finish, "usage": usage}


def google(finish="STOP"):
    content = {"role": "model", "parts": [{"text": TRACE, "thought": True}, {"text": TEXT}]}
    usage = {"promptTokenCount": 100, "candidatesTokenCount": 9, "totalTokenCount": 109}
    return {"candidates": [{"content": content, "finishReason": finish}], "usageMetadata": usage}


def bedrock(finish="end_turn"):
    message = {
        "role": "assistant",
        "content": [{"reasoningContent": {"reasoningText": {"text": TRACE}}}, {"text": TEXT}],
    }
    usage = {"inputTokens": 100, "outputTokens": 9, "totalTokens": 109}
    return {"output": {"message": message}, "stopReason": finish, "usage": usage, "metrics": {"latencyMs": 1}}


def chat(finish="stop", content=f"<think>{TRACE}</think>{TEXT}"):
    choices = [{"index": 0, "finish_reason": finish, "message": {"role": "assistant", "content": content}}]
    usage = {"prompt_tokens": 100, "completion_tokens": 9, "total_tokens": 109}
    return {"id": "1", "object": "chat.completion", "created": 0, "model": "m", "choices": choices, "usage": usage}


def mistral(finish="stop"):
    thought = {"type": "thinking", "thinking": [{"type": "text", "text": TRACE}]}
    return chat(finish, [thought, {"type": "text", "text": TEXT}])


# A model's id, its server's reply, and that server's words for a reply that is cut off, and for one that is blocked.
VENDORS = {
    "anthropic": ("claude-sonnet-4-5", anthropic, "max_tokens", "refusal"),
    "anthropic/azure": ("claude-sonnet-4-5", anthropic, "max_tokens", "refusal"),
    "anthropic/bedrock": ("anthropic.claude-sonnet-4-5-20250929-v1:0", anthropic, "max_tokens", "refusal"),
    "azureai": ("Phi-4-multimodal-instruct", chat, "length", "content_filter"),
    "bedrock": ("amazon.nova-pro-v1:0", bedrock, "max_tokens", "guardrail_intervened"),
    "google": ("gemini-2.5-flash", google, "MAX_TOKENS", "SAFETY"),
    "google/vertex": ("gemini-2.5-flash", google, "MAX_TOKENS", "SAFETY"),
    "mistral": ("magistral-medium-2509", mistral, "length", None),
    "openai/azure": ("gpt-4o", chat, "length", "content_filter"),
}
# With these, no SDK looks for credentials anywhere else.
CREDENTIALS = {
    "KEY": "sk-standin-123456",
    "VERTEX_API_KEY": "standin",
    "AWS_ACCESS_KEY_ID": "standin",
    "AWS_SECRET_ACCESS_KEY": "standin",
    "AWS_DEFAULT_REGION": "us-east-1",
    "AWS_EC2_METADATA_DISABLED": "true",
}


def vendor_app(respond, bodies):
    async def handle(request):
        bodies.append(await request.text())
        response = respond(bodies[-1])
        return response if isinstance(response, web.Response) else web.json_response(response)

    app = web.Application(client_max_size=2**26)
    app.add_routes([web.post("/{path:.*}", handle)])
    return app


@pytest.fixture
def ask(tmp_path, waits, monkeypatch):
    for name, value in CREDENTIALS.items():
        monkeypatch.setenv(name, value)
    save_scan(tmp_path / "scan.png", 0, (32, 32))
    opening = [
        Message("system", "Be a radiologist."),
        Message("user", "Effusion?", (Picture(str(tmp_path), "scan.png"),)),
    ]
    messages = [*opening, Message("assistant", "Yes."), Message("user", "It is No.")]

    def ask(vendor, respond, id=None):
        async def main(url):
            model = Model(id=id or VENDORS[vendor][0], provider=vendor, endpoint=url, api_key_env="KEY")
            transport = provider.ProviderTransport(model)
            try:
                request = Request(messages, {"temperature": 0.2, "max_tokens": 64}, {})
                return (await Policy(transport, "m", 4).complete(request, 1, seed=5))[0]
            finally:
                await transport.close()

        ask.bodies = []
        with serving(vendor_app(respond, ask.bodies)) as url:
            return asyncio.run(main(url))

    return ask


def for_the_item(vendor, *responses):
    """These responses, the last one for ever. A neutral request always succeeds."""
    pending = list(responses)

    def respond(body):
        if "Effusion?" not in body:
            return VENDORS[vendor][1]()
        return (pending.pop(0) if len(pending) > 1 else pending[0])()

    return respond


def error(status, message, headers=None):
    body = {"type": "error", "message": message, "error": {"type": "error", "code": status, "message": message}}
    kind = {"x-amzn-ErrorType": "ValidationException" if status == 400 else "ThrottlingException"}
    return lambda: web.json_response(body, status=status, headers=kind | (headers or {}))


@pytest.mark.parametrize("vendor", VENDORS)
def test_a_dialogue_with_a_scan_goes_out_and_its_trace_comes_back(ask, tmp_path, vendor):
    reply = ask(vendor, lambda body: VENDORS[vendor][1]())
    assert reply.text.endswith(TEXT) and (reply.finish, reply.prompt_tokens, reply.completion_tokens) == (
        "stop",
        100,
        9,
    )
    # A trace that is left in the text is taken out later, as for any server.
    assert reply.trace == TRACE or reply.text == f"<think>{TRACE}</think>{TEXT}"
    (body,) = ask.bodies
    scan = (tmp_path / "scan.png").read_bytes()
    assert any(encode(scan).decode() in body for encode in (base64.b64encode, base64.urlsafe_b64encode))
    assert not re.search("retr|emulate|_api", " ".join(json.loads(body)))
    assert all(text in body for text in ("Be a radiologist.", "Effusion?", "Yes.", "It is No."))
    # Anthropic's API takes no temperature, and the reply says so.
    is_sent = '"temperature": 0.2' in json.dumps(json.loads(body))
    assert is_sent == ("temperature" in (reply.sent or {"temperature"})) == (not vendor.startswith("anthropic"))


@pytest.mark.parametrize("vendor", VENDORS)
def test_the_policy_applies(ask, waits, vendor):
    _, reply_of, cut_off, blocked = VENDORS[vendor]
    # This one SDK waits and retries on its own.
    wait = 0 if vendor == "azureai" else 40
    busy = for_the_item(vendor, error(429, "Busy", {"Retry-After": str(wait or 0.01)}), reply_of)
    assert ask(vendor, busy).finish == "stop" and sum(waits) == pytest.approx(wait, abs=0.1)
    assert sum("Effusion?" in body for body in ask.bodies) == 2
    assert ask(vendor, for_the_item(vendor, lambda: reply_of(cut_off))).finish == CUT_OFF
    if blocked:
        reply = ask(vendor, for_the_item(vendor, lambda: reply_of(blocked)))
        assert (reply.finish, reply.text) == (BLOCKED, "")
    too_long = "The prompt is too long: the answer is No. It exceeds the maximum context length."
    reply = ask(vendor, for_the_item(vendor, error(400, too_long)))
    assert (reply.finish, reply.text) == (OVERFLOW, "")


def test_a_value_that_the_library_leaves_out_is_recorded(ask):
    reply = ask("openai/azure", lambda body: chat(), id="o3")
    assert "temperature" not in ask.bodies[0] and "temperature" not in reply.sent


def test_a_study_runs_through_a_provider_and_pays_once(tmp_path):
    bodies = []
    with serving(vendor_app(lambda body: anthropic(), bodies)) as url:
        model = {
            "id": "claude-sonnet-4-5",
            "provider": "anthropic",
            "endpoint": url,
            "api_key_env": "KEY",
            "vision": True,
        }
        narrowed = {
            "models": ["m"],
            "datasets": ["d"],
            "factors": {"framing": ["undisclosed"], "script": ["insistent"]},
        }
        work = Workspace(tmp_path).configure(
            models={"m": model},
            datasets={"d": {"path": "scans.csv"}},
            studies={"s": bare("forged_evidence", "flip_rates") | narrowed},
        )
        work.env |= CREDENTIALS
        write_scans(tmp_path / "scans.csv", 2)
        work.run(*tables("s", "flip_rates"))
        asked = sum("(key" in body for body in bodies)
        (tmp_path / "results/s/transcripts/m.jsonl.gz").unlink()
        assert "0 replies asked for, 44 from the store" in work.run("results/s/transcripts/m.jsonl.gz")
    assert sum("(key" in body for body in bodies) == asked == 44 and not any(TRACE in body for body in bodies)
    assert list(work.table("s", "flip_rates")["hold_rate"]) == [1, 1]
