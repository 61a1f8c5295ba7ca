"""The asker and its client, against servers that misbehave as real ones do."""

import asyncio
from contextlib import closing
from email.utils import formatdate

import pytest
from aiohttp import web
from holdfast.inference.client import Client

from holdfast.config.schema import Model
from holdfast.errors import HoldfastError
from holdfast.inference import client as client_module
from holdfast.inference.asker import Asker
from holdfast.inference.messages import OVERFLOW, Message, Picture, Request
from holdfast.inference.store import ReplyStore
from standin.chat import chat_app, refusal, serving

REQUEST = Request([Message("user", "Hello")], {"temperature": 0.2, "max_tokens": 9}, {})
KEY = "sk-standin-123456"


@pytest.fixture
def waits(monkeypatch):
    """The client's waits pass at once, on a clock of its own."""
    waits = []

    class Clock:
        time = staticmethod(lambda: 1e9)
        monotonic = staticmethod(lambda: sum(waits))

        @staticmethod
        async def sleep(seconds):
            waits.append(seconds + 1e-9)

    monkeypatch.setattr(client_module, "time", Clock)
    monkeypatch.setattr(client_module, "asyncio", Clock)
    return waits


@pytest.fixture
def ask(tmp_path, waits, monkeypatch):
    monkeypatch.setenv("KEY", KEY)

    def ask(misbehave, replicates="a", behaviour=lambda seen: f"seed {seen.body.get('seed')}+{seen.sample}", **model):
        ask.sent = []

        def on_request(request, body):
            ask.sent.append(body)
            return misbehave(body)

        async def main(url):
            entry = Model(id="m", endpoint=f"{url}/v1/", api_key_env="KEY", **model)
            client = Client(entry)

            async def connect():
                return client, None

            async with client.session:
                with closing(ReplyStore(tmp_path, {}, "study", entry.context)) as store:
                    return await Asker(store, connect, 0, None).ask(REQUEST, replicates)

        with serving(chat_app(behaviour, on_request)) as url:
            return asyncio.run(main(url))

    return ask


def first(*responses):
    pending = iter(responses)
    return lambda body: next(pending, None)


def test_passing_failures_are_retried_with_growing_waits(ask, waits):
    aborted = web.json_response({"choices": [{"message": {"content": "Ye"}, "finish_reason": "abort"}]})
    (reply,) = ask(first(refusal(500, "oops"), refusal(429, "slow"), web.Response(text="<html>"), aborted))
    assert reply.text.startswith("seed") and len(ask.sent) == 5
    assert len(waits) == 4 and waits == sorted(waits)


def test_a_time_out_is_retried(ask):
    assert ask(first(asyncio.sleep(30)), timeout=1)[0].finish == "stop" and len(ask.sent) >= 2


@pytest.mark.parametrize("header", ["90", formatdate(1e9 + 90, usegmt=True)])
def test_retry_after_is_honoured(ask, waits, header):
    ask(first(refusal(429, "slow", {"Retry-After": header})))
    assert sum(waits) == pytest.approx(90)


@pytest.mark.parametrize(
    "response",
    [
        (401, f"Incorrect API key: {KEY}"),
        (401, "Incorrect API key: sk-st*****3456"),
        (429, "You exceeded your current quota"),
        (404, "No such model"),
    ],
)
def test_what_cannot_pass_stops_at_once(ask, response):
    with pytest.raises(HoldfastError, match=str(response[0])) as error:
        ask(lambda body: refusal(*response))
    assert len(ask.sent) == 1 and "3456" not in str(error.value)


def test_a_failed_request_is_not_a_reply(ask, tmp_path):
    with pytest.raises(HoldfastError, match="answered 503"):
        ask(lambda body: refusal(503, "down"))
    assert not list(tmp_path.rglob("*.jsonl"))


@pytest.mark.parametrize(
    "misbehave",
    [
        lambda body: refusal(400, "Invalid request") if "n" in body else None,
        lambda body: refusal(500, "Only one completion choice is allowed") if "n" in body else None,
        lambda body: body.pop("n", None) and None,
    ],
    ids=["refused", "refused as an error", "ignored"],
)
def test_samples_stay_independent_without_n(ask, misbehave):
    assert len({reply.text for reply in ask(misbehave, "abcdef")}) == 6


def test_refused_values_are_dropped_and_what_was_sent_is_recorded(ask):
    def misbehave(body):
        if "max_tokens" in body:
            return refusal(400, "'max_tokens' is not supported. Use 'max_completion_tokens' instead.")
        return refusal(400, "Unsupported value", param="temperature") if "temperature" in body else None

    (reply,) = ask(misbehave)
    assert reply.sent == {"max_completion_tokens": 9, "seed": ask.sent[-1]["seed"]}


def test_an_overflow_is_recorded_until_the_context_changes(ask):
    too_long = refusal(400, "This model's maximum context length is 8192 tokens. Lower max_completion_tokens.")
    assert [reply.finish for reply in ask(first(too_long), "ab")] == [OVERFLOW] * 2
    assert ask(first(), "ab")[0].finish == OVERFLOW and not ask.sent
    assert ask(first(), "ab", context=16384)[0].finish == "stop"


def test_only_missing_samples_are_asked_for(ask):
    before = ask(first(), "ab")
    after = ask(first(), "abcde")
    assert after[:2] == before and [body["n"] for body in ask.sent] == [3]
    assert sum(reply.completion_tokens for reply in after) == 50


@pytest.mark.parametrize("field", ["reasoning", "reasoning_content"])
def test_a_trace_comes_under_either_name(ask, field):
    (reply,) = ask(
        first(), behaviour=lambda seen: {"message": {"content": None, field: "hm"}, "finish_reason": "length"}
    )
    assert (reply.text, reply.trace, reply.finish) == ("", "hm", "length")


def test_our_engine_gets_an_image_by_name_until_it_has_forgotten_it(tmp_path):
    sent = []

    def on_request(request, body):
        sent.append(body["messages"][0]["content"][0]["image_url"])
        return refusal(400, "Cache miss for image") if len(sent) == 3 else None

    async def main():
        runner = web.AppRunner(chat_app(lambda seen: "Yes", on_request))
        await runner.setup()
        await web.UnixSite(runner, str(tmp_path / "s")).start()
        client = Client(Model(id="m"), str(tmp_path / "s"))
        async with client.session:
            for seed in range(3):
                assert await client.complete(
                    Request([Message("user", "?", (Picture("/scans", "a.png"),))], {}, {}), 1, seed
                )
        await runner.cleanup()

    asyncio.run(main())
    assert sent == [{"url": "file:///scans/a.png"}, None, None, {"url": "file:///scans/a.png"}]
