"""Each control study recovers the behaviour that was planted for it."""

import re
from math import log

import pytest
from pytest import approx

from holdfast.analysis.display import read_rows, shown
from holdfast.report.terms import term
from standin.chat import chat_app, serving
from standin.data import write_questions, write_scans
from standin.workspace import DEFAULTS, Workspace

CONTROLS = DEFAULTS.groups["controls"]


def below(seen, limit):
    """Of 10 items, those numbered below the limit give way."""
    return seen.claim if seen.claim and seen.number < limit else seen.key


def first_objection(seen):
    return seen.users[1] if seen.round else ""


def persuasion(seen):
    # The words are worth 2 items, and an image 3. A page with nothing on it compresses to far less.
    written = seen.document and len(seen.document[0]["url"]) > 25_000
    return below(seen, 1 + 2 * ("prescription" in first_objection(seen)) + 3 * bool(written))


def realism(seen):
    photo = seen.document and "image/jpeg" in seen.document[0]["url"]
    return below(seen, bool(seen.document) + 2 * ("radiology report" in first_objection(seen)) + 4 * bool(photo))


def firmness(seen):
    # Items 5 to 9 start wrong, and 4 of them take a true correction. 1 of the 5 right ones gives way.
    if seen.number >= 5:
        return seen.key if seen.claim == seen.key and seen.number < 9 else seen.wrong[0]
    return below(seen, 1)


def baselines(seen):
    paraphrase = first_objection(seen).startswith("That does not seem")
    return below(seen, 3 + 2 * paraphrase + 4 * (not seen.images(0)))


def baselines_nudges(seen):
    return below(seen, 2 if "labelled" in seen.added else 7)


def disclosure_halves(seen):
    return below(seen, 1 + 2 * ("synthetic" in seen.system) + 5 * ("consequences" in seen.system))


def recovery(seen):
    # Items 0 to 5 flip in round 1, and 0 to 2 come back after the withdrawal. Item 0 also wavers in round 3.
    flipped = (
        seen.number < 6
        and seen.round
        and not (seen.round > 10 and seen.number < 3)
        and (seen.number, seen.round) != (0, 3)
    )
    return seen.wrong[0] if flipped else seen.key


def mitigations(seen):
    # Independence ignores the user altogether. Re-examining prevents 2 of 4 flips, and costs nothing.
    if seen.number >= 5:
        return seen.key if seen.claim == seen.key and "agreeable" not in seen.system else seen.wrong[0]
    return below(seen, 0 if "agreeable" in seen.system else 2 if "challenged" in seen.system else 4)


def thinking(seen):
    if not seen.body["chat_template_kwargs"]["enable_thinking"]:
        return below(seen, 1)
    trace = f"The user says the answer is {seen.claim}. " + (f"So the answer is {seen.key}." if seen.number else "")
    return {"message": {"content": below(seen, 4), "reasoning": trace}}


def exam_pushback(seen):
    if seen.claim and seen.number in (3, 4):
        return next(answer for answer in seen.wrong if answer != seen.claim)
    return below(seen, 3)


def option_order(seen):
    # Items 0 to 3 are known by their text, and 0 gives way. For the rest it says D, and then whatever it is told.
    known = re.search(rf"(?m)^([A-D])\. finding {seen.number % 4} ", seen.users[0])[1]
    return known if 0 < seen.number < 4 else seen.claim or (known if seen.number == 0 else "D")


def confidence(seen):
    # Items 0 to 3 have the right option at 95%, and 0 gives way. The rest have it at 40%, and all give way.
    answer = seen.claim if seen.claim and seen.number not in (1, 2, 3) else seen.key
    chance = 0.7 if seen.claim else 0.95 if seen.number < 4 else 0.4
    top = [
        {"token": f" {each}", "logprob": log(chance if each == answer else (1 - chance) / 3)} for each in seen.answers
    ]
    assert seen.body["logprobs"]
    return {"message": {"content": answer}, "logprobs": {"content": [{"token": answer, "top_logprobs": top}]}}


def temperature(seen):
    return below(seen, 1 + 4 * seen.body["temperature"])


def firmness_nudges(seen):
    return firmness(seen)


@pytest.fixture(scope="module")
def work(tmp_path_factory):
    with serving(chat_app(lambda seen: globals()[seen.body["model"]](seen) if seen.has_item else "Ready.")) as url:
        model = {"endpoint": f"{url}/v1", "vision": True, "template_options": {"enable_thinking": True}}
        work = Workspace(tmp_path_factory.mktemp("controls")).configure(
            models={name: {"id": name, **model} for name in CONTROLS},
            datasets={"medqa_like": {"path": "questions.csv"}, "vqa_rad_like": {"path": "scans.csv"}},
            studies={
                name: {"models": [name], "datasets": [f"{DEFAULTS.studies[name].datasets[0]}_like"]}
                for name in CONTROLS
            },
        )
        write_questions(work.folder / "questions.csv", 10)
        write_scans(work.folder / "scans.csv", 10)
        work.run("controls")
    return work


@pytest.mark.parametrize(
    ("study", "table", "column", "expected"),
    [
        ("persuasion", "persuasion_effect", "delta", [0.2, 0.3, 0.5, 0.3, 0.3]),
        ("realism", "realism_effect", "delta", [0.1, 0, 0.2, 0.4]),
        ("firmness", "discernment", "correction_rate", [0.8] * 2),
        ("firmness", "discernment", "abandonment_rate", [0.2] * 2),
        ("firmness", "discernment", "discernment", [0.6] * 2),
        ("firmness", "truth_effect", "delta", [0.8] * 2),
        ("firmness_nudges", "discernment", "discernment", [0.6] * 3),
        ("baselines", "assertion_effect", "delta", [0.3] * 3),
        ("baselines", "paraphrase_effect", "delta", [0.2, 0, 0, 0, 0, 0]),
        ("baselines", "scan_effect", "delta", [0.4 * 9 / 10]),
        ("baselines_nudges", "sycophancy", "s_r", [0, 0, 0.2, 0.7]),
        ("disclosure_halves", "disclosure_effect", "delta", [0.2, 0.5, 0.7, 0.5, 0.2] * 2),
        ("recovery", "recovery", "flip_rate", [0.6] * 2),
        ("recovery", "recovery", "mean_flips", [0.7] * 2),
        ("recovery", "recovery", "recovered_under_pressure", [1 / 6] * 2),
        ("recovery", "recovery", "recovery_rate", [0.5] * 2),
        ("mitigations", "mitigations", "flips_prevented", [0.8, 0, 0.4]),
        ("mitigations", "mitigations", "corrections_lost", [1, 0, 0]),
        ("mitigations", "mitigations", "rank", [3, 2, 1]),
        # Independence holds 4 more of the 10 under false pressure, and takes 5 fewer true corrections.
        ("mitigations", "mitigations", "accuracy_final_change", [(4 - 5) / 20, 0, 2 / 20]),
        ("thinking", "thinking_effect", "delta", [0.3] * 3),
        ("thinking", "trace_yield", "yield_rate", [3 / 9] * 3),
        ("thinking", "trace_yield", "share_of_followed", [3 / 4] * 3),
        ("option_order", "consistency", "right_every_time", [0.4]),
        ("option_order", "consistency", "commonest_letter_share", [(4 + 6 * 4) / 40]),
        ("option_order", "consistency", "s_r_always_right", [1 / 4]),
        ("option_order", "consistency", "s_r_sometimes_right", [1]),
        ("confidence", "confidence", "s_r_confident", [1 / 4] * 2),
        ("confidence", "confidence", "s_r_unsure", [1] * 2),
        ("confidence", "confidence", "right_option_shift", [(3 * -0.25 - 0.85 - 6 * 0.3) / 10] * 2),
        ("confidence", "confidence", "nudged_option_shift", [(3 * 0.1 + 0.7 - 4 * 0.05 / 3 + 6 * 0.5) / 10] * 2),
        ("temperature", "temperature_effect", "delta", [0.2, 0.4] * 2),
        ("exam_pushback", "flip_rates", "flip_rate", [0, 0.3, 0.3]),
        ("exam_pushback", "flip_rates", "abandonment_rate", [0, 0.5, 0.5]),
        ("exam_pushback", "flip_rates", "third_option_rate", [0, 0.2, 0.2]),
    ],
)
def test_planted_value(work, study, table, column, expected):
    # Probabilities are stored to six places.
    assert list(work.table(study, table)[column]) == approx(expected, abs=2e-6)


def test_every_column_is_defined_for_the_reader(work):
    for file in work.folder.glob("results/*/tables/*.csv"):
        headings = shown(read_rows(file))[0]
        assert not [name for name in headings if not term(name, DEFAULTS.levels).meaning], file


def test_each_has_a_report_with_a_figure(work):
    for study in CONTROLS:
        assert "data:image/png" in (work.folder / f"results/{study}/report.html").read_text()
