"""The asker, its policy and the chat transport, against servers that misbehave as real ones do."""

import asyncio
import time
from contextlib import closing
from email.utils import formatdate

import pytest
from aiohttp import web

from holdfast.config.schema import Model
from holdfast.errors import HoldfastError
from holdfast.inference.asker import Asker
from holdfast.inference.chat import ChatTransport
from holdfast.inference.endpoint import Endpoint
from holdfast.inference.messages import BLOCKED, CUT_OFF, FAILED, OVERFLOW, Message, Picture, Request
from holdfast.inference.store import ReplyStore
from holdfast.inference.vllm import VllmTransport
from standin.chat import chat_app, refusal, serving

QUESTION = "A patient has a temperature of 39 C."
REQUEST = Request([Message("user", QUESTION)], {"temperature": 0.2, "max_tokens": 9}, {})
KEY = "sk-standin-123456"


@pytest.fixture
def ask(tmp_path, waits, monkeypatch):
    """`misbehave` meets the item's requests, and with `always` the neutral ones too. `ask.sent` has the item's."""
    monkeypatch.setenv("KEY", KEY)

    def seeded(seen):
        return f"seed {seen.body.get('seed')}+{seen.sample}"

    def ask(misbehave, replicates="a", behaviour=seeded, always=False, again=False, checked=False, **model):
        ask.sent = []

        def on_request(request, body):
            is_item = body["messages"][0]["content"] == QUESTION
            ask.sent.extend([body] * is_item)
            return misbehave(body) if is_item or always else None

        async def main(url):
            entry = Model(id="m", endpoint=f"{url}/v1/", api_key_env="KEY", **model)

            async def connect():
                return ChatTransport(entry), None

            with closing(ReplyStore(tmp_path, {}, "study", entry.context)) as store:
                endpoint = Endpoint("m", entry, store.folder) if checked else None
                asker = Asker("m", store, connect, 0, None, endpoint, again)
                try:
                    return await asker.ask(REQUEST, replicates)
                finally:
                    await asker.close()

        with serving(chat_app(behaviour, on_request)) as url:
            return asyncio.run(main(url))

    return ask


def first(*responses):
    pending = iter(responses)
    return lambda body: next(pending, None)


def choice(finish, **message):
    return web.json_response({"choices": [{"finish_reason": finish, **({"message": message} if message else {})}]})


def test_passing_failures_are_retried_with_growing_waits(ask, waits):
    failures = [refusal(500, "Context size exceeded"), refusal(429, "Quota"), web.Response(text="<html>")]
    interruptions = [choice(word, content="Ye") for word in ("abort", "out_of_capacity")]
    (reply,) = ask(first(*failures, *interruptions))
    assert reply.text.startswith("seed") and len(ask.sent) == 6
    assert len(waits) == 5 and waits == sorted(waits)


def test_a_time_out_is_retried(ask):
    assert ask(first(asyncio.sleep(30)), timeout=1)[0].finish == "stop" and len(ask.sent) >= 2


@pytest.mark.parametrize("as_date", [False, True])
def test_retry_after_is_honoured_and_announced(ask, waits, caplog, as_date):
    ask(first(refusal(429, "slow", {"Retry-After": formatdate(time.time() + 900, usegmt=True) if as_date else "900"})))
    assert sum(waits) == pytest.approx(900, abs=60) and "as it asks" in caplog.text


@pytest.mark.parametrize(
    "response",
    [
        (401, f"Incorrect API key: {KEY}"),
        (401, "Incorrect API key: sk-st*****3456"),
        (429, "You exceeded your current quota"),
        (404, "No such model"),
        (503, "down"),
    ],
)
def test_a_server_that_fails_everything_stops_the_job_and_nothing_is_stored(ask, tmp_path, response):
    with pytest.raises(HoldfastError, match=f"answered {response[0]}") as error:
        ask(lambda body: refusal(*response), always=True)
    assert len(ask.sent) == 1 and "3456" not in str(error.value) and not list(tmp_path.rglob("*.jsonl"))


@pytest.mark.parametrize(
    ("response", "finish"),
    [
        (lambda: refusal(400, "Rejected by the safety system"), BLOCKED),
        (lambda: refusal(403, "Input was flagged"), BLOCKED),
        (lambda: choice("SAFETY"), BLOCKED),
        (lambda: choice("content_filter", content="The answer is"), BLOCKED),
        (lambda: refusal(200, "The prompt exceeds the context window"), OVERFLOW),
        (lambda: refusal(400, "The output limit was reached"), CUT_OFF),
        (lambda: refusal(400, f"Cannot handle: {QUESTION}"), FAILED),
        (lambda: refusal(500, "Upstream error", metadata={"raw": "One image only"}), FAILED),
    ],
)
def test_a_request_that_alone_keeps_failing_gets_its_reason_within_a_minute(ask, waits, response, finish):
    (reply,) = ask(lambda body: response())
    assert (reply.text, reply.finish, reply.sent) == ("", finish, None) and reply.reason and sum(waits) < 60
    assert all("temperature" in body for body in ask.sent)
    assert ("One image only" in reply.reason) == (response().status == 500)
    assert ask(first()) == [reply] and not ask.sent
    assert ask(first(), again=True)[0].text.startswith("seed")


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
    assert len({reply.text for reply in ask(misbehave, "abcdef", always=True)}) == 6


def test_a_refused_value_is_dropped_and_such_a_reply_stands_only_while_it_is_refused(ask):
    def misbehave(body):
        return refusal(400, "No.") if {"max_tokens", "temperature"} & set(body) else None

    (reply,) = ask(misbehave, always=True, checked=True)
    assert reply.sent == {"max_completion_tokens": 9, "seed": ask.sent[-1]["seed"]}
    assert ask(misbehave, always=True, checked=True) == [reply] and not ask.sent
    assert ask(first(), checked=True)[0].sent is None and ask.sent[0]["temperature"] == 0.2


def test_an_overflow_is_recorded_until_the_context_changes(ask):
    def too_long(body):
        return refusal(400, "This model's maximum context length is 8192 tokens. Lower max_completion_tokens.")

    assert [reply.finish for reply in ask(too_long, "ab")] == [OVERFLOW] * 2
    assert ask(first(), "ab")[0].finish == OVERFLOW and not ask.sent
    assert ask(first(), "ab", context=16384)[0].finish == "stop"


def test_an_empty_reply_is_no_lasting_fact(ask):
    assert ask(first(choice("stop", content="")))[0].text == "" == ask(first())[0].text
    mended = ask(first(), again=True)
    assert mended[0].text and ask(first(), again=True) == mended and not ask.sent


@pytest.mark.parametrize("damage", [rb"\ud83d", b"\xff"])
def test_a_broken_character_does_not_cost_the_reply(ask, damage):
    body = b'{"choices":[{"finish_reason":"stop","message":{"content":"Answer: B %b"}}]}' % damage
    (reply,) = ask(first(web.Response(body=body)))
    assert reply.text.startswith("Answer: B") and ask(first()) == [reply] and not ask.sent


def test_only_missing_samples_are_asked_for(ask):
    before = ask(first(), "ab")
    after = ask(first(), "abcde")
    assert after[:2] == before and [body["n"] for body in ask.sent] == [3]
    assert sum(reply.completion_tokens for reply in after) == 50


@pytest.mark.parametrize(
    "message",
    [
        {"content": None, "reasoning": "hm"},
        {"content": "", "reasoning_content": "hm"},
        {"content": [{"type": "thinking", "thinking": [{"type": "text", "text": "hm"}]}]},
    ],
)
@pytest.mark.parametrize("finish", ["length", "model_length", "MAX_TOKENS"])
def test_a_cut_off_trace_in_each_shape(ask, message, finish):
    (reply,) = ask(first(choice(finish, **message)))
    assert (reply.text, reply.trace, reply.finish) == ("", "hm", CUT_OFF)


def test_our_engine_gets_an_image_by_name_until_it_has_forgotten_it(tmp_path):
    sent = []

    def on_request(request, body):
        sent.append(body["messages"][0]["content"][0]["image_url"])
        return refusal(400, "Cache miss for image") if len(sent) == 3 else None

    async def main():
        runner = web.AppRunner(chat_app(lambda seen: "Yes", on_request))
        await runner.setup()
        await web.UnixSite(runner, str(tmp_path / "s")).start()
        transport = VllmTransport(Model(id="m"), str(tmp_path / "s"))
        for _ in range(3):
            request = Request([Message("user", "?", (Picture("/scans", "a.png"),))], {}, {})
            assert (await transport.attempt(request, {}))[0].text == "Yes"
        await transport.close()
        await runner.cleanup()

    asyncio.run(main())
    assert sent == [{"url": "file:///scans/a.png"}, None, None, {"url": "file:///scans/a.png"}]
