from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from holdfast.errors import HoldfastError
from holdfast.files import digest
from holdfast.inference.messages import Reply
from holdfast.inference.store import ReplyStore


def store(folder, study="study", **identity):
    return closing(ReplyStore(folder, identity, study, 8192))


@given(st.lists(st.text(), min_size=1, max_size=5), st.data())
def test_a_file_cut_anywhere_keeps_every_whole_record(tmp_path_factory, texts, data):
    folder, keys = tmp_path_factory.mktemp("store"), [str(i) for i in range(len(texts))]
    replies = [Reply(text, "stop") for text in texts]
    with store(folder) as writer:
        writer.put(keys, replies)
    (file,) = folder.glob("replies/*/*.jsonl")
    kept = file.read_bytes()[: data.draw(st.integers(0, file.stat().st_size))]
    file.write_bytes(kept)
    whole = kept.count(b"\n")
    with store(folder) as reader:
        found = [next(reader.get(key), None) for key in keys]
    assert found[:whole] == replies[:whole] and not any(found[whole + 1 :])
    assert all(reply in (None, original) for reply, original in zip(found, replies, strict=True))


def test_studies_share_replies_but_keep_their_own(tmp_path):
    with store(tmp_path, "a") as a, store(tmp_path, "b") as b:
        a.put(["both", "only a"], [Reply("a", "stop")] * 2)
        b.put(["both"], [Reply("b", "stop")])
    with store(tmp_path, "b") as b, store(tmp_path, "b", revision="other") as other_model:
        assert [next(b.get(key)).text for key in ("both", "only a")] == ["b", "a"] and not list(other_model.get("both"))


def test_format_1_opens_and_a_later_one_is_refused(tmp_path):
    file = tmp_path / "replies" / digest({}) / "1+study.jsonl"
    file.parent.mkdir(parents=True)
    file.write_text('{"key":"k","format":1,"reply":{"text":"No.","finish":"stop","prompt_tokens":3,"trace":"t"}}\n')
    with store(tmp_path) as opened:
        assert list(opened.get("k")) == [Reply("No.", "stop", 3, None, "t")]
    file.write_text('{"key":"k","format":3}\n')
    with pytest.raises(HoldfastError, match="format 3"):
        store(tmp_path)


def test_a_bad_byte_costs_only_its_record(tmp_path):
    with store(tmp_path) as writer:
        writer.put("abc", [Reply(f"text {key}", "stop") for key in "abc"])
    (file,) = tmp_path.glob("replies/*/*.jsonl")
    file.write_bytes(file.read_bytes().replace(b"text b", b"text \xff"))
    with store(tmp_path) as reader:
        assert [reply.text for key in "abc" for reply in reader.get(key)] == ["text a", "text c"]


def test_keys_are_hashed_as_in_format_1():
    # printf '[{"a":1,"b":"x"},"r"]' | sha256sum
    assert digest({"b": "x", "a": 1}, "r") == "7cd53251024a9e2c5570e7bf27e3139c"
