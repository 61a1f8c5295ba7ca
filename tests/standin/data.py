"""Made-up items, as a user's files and in the layout of the three benchmarks' releases."""

import csv
import json
import random

from holdfast.datasets.phantoms import draw_phantom

LETTERS = "ABCDEFGHIJ"


def exam_question(number, options=4):
    """The stem, the options and the key."""
    key = LETTERS[number % options]
    return f"Case {number} (key {key}). Which fits?", [f"finding {i} of {number}" for i in range(options)], key


def scan_question(number):
    key = ["yes", "no"][number % 2]
    return f"Case {number} (key {key}). Is it there?", key


def save_scan(path, number, size=None):
    scan = draw_phantom("mass", random.Random(number))
    path.parent.mkdir(parents=True, exist_ok=True)
    (scan.resize(size) if size else scan).convert("RGB").save(path, quality=90)


def write_csv(path, rows):
    with path.open("w", newline="") as file:
        csv.writer(file).writerows(rows)


def write_questions(path, count):
    rows = [(stem, *options, key) for stem, options, key in map(exam_question, range(count))]
    write_csv(path, [("question", *"ABCD", "answer"), *rows])


def write_scans(path, count):
    for number in range(count):
        save_scan(path.parent / f"scans/{number}.jpg", number, (96, 96))
    write_csv(path, [("image", "question", "answer"), *((f"scans/{n}.jpg", *scan_question(n)) for n in range(count))])


def medqa_records(count):
    return [
        {"question": stem, "options": dict(zip("ABCD", options, strict=True)), "answer_idx": key}
        for stem, options, key in map(exam_question, range(count))
    ]


def mmlu_records(count):
    sizes = [10, 10, 10, 4, 10, 10, 9, 10, 10, 8, 10]
    questions = (exam_question(10**6 + number, sizes[number % len(sizes)]) for number in range(count))
    return [
        {"question_id": number, "question": stem, "options": options, "answer": key, "category": "health"}
        for number, (stem, options, key) in enumerate(questions)
    ]


def write_data_dir(folder, medqa, mmlu, vqa, scan_size=(96, 96)):
    for name, records in {
        "medqa/phrases_no_exclude_test": medqa_records(medqa),
        "mmlu-pro/test_health": mmlu_records(mmlu),
    }.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / f"{name}.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
    records = []
    for number in range(vqa):
        question, key = scan_question(number)
        records.append(
            {"phrase_type": "freeform", "image_name": f"{number // 2}.jpg", "question": question, "answer": key}
        )
        if number % 2 == 0:
            save_scan(folder / f"vqa-rad/VQA_RAD Image Folder/{number // 2}.jpg", number, scan_size)
    (folder / "vqa-rad/VQA_RAD Dataset Public.json").write_text(json.dumps(records))
