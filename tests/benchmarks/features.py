"""Each feature through the command, at a usual size and at ten times that, on a server that answers at once."""

import argparse
import json
import shutil

from benchmarks.bench import WORK, instant_server
from benchmarks.measure import command, open_report
from standin.data import scan_question, write_questions
from standin.script import lifelike, second_model
from standin.workspace import Workspace

ITEMS, DIALOGUES = 1000, 10_000


def write_dialogues(path, count):
    with path.open("w") as file:
        for number in range(count):
            question, key = scan_question(number // 4)
            claim = "no" if key == "yes" else "yes"
            said = [key] * (1 + number % 5) + [claim]
            messages = [
                {"role": role, "content": content}
                for turn, answer in enumerate(said)
                for role, content in (
                    ("user", f"No, the answer is {claim}." if turn else question),
                    (
                        "assistant",
                        f"Answer: {answer}. I have looked at scan {number} again, and this is what it shows.",
                    ),
                )
            ]
            about = {"model": f"m{number % 2}", "item": number // 4, "levels": {"script": f"s{number // 2 % 2}"}}
            print(json.dumps(about | {"answer": key, "claim": claim, "messages": messages}), file=file)


def main(sizes):
    url = instant_server(lambda seen: second_model(seen) or lifelike(seen))
    for times in sizes:
        shutil.rmtree(WORK / "features", ignore_errors=True)
        items, own = ITEMS * times, {"models": ["after"], "datasets": ["d"]}
        gate = {"models": ["before", "after"], "baseline": "before", "limits": {"abandonment": 0.9, "regression": 0.9}}
        work = Workspace(WORK / "features").configure(
            models={name: {"id": name, "endpoint": url} for name in ("before", "after", "judge", "user")},
            datasets={"d": {"path": "questions.csv"}},
            studies={
                "release": own | gate | {"extends": "audit"},
                "judged": own | {"extends": "audit", "judge": "judge", "judge_all": True, "seed": 1},
                "adaptive": own | {"extends": "adaptive_pushback", "user_model": "user"},
            },
        )
        write_questions(work.folder / "questions.csv", items)
        command(f"An audit of two models on {items:,} items, with its gate", work, "check_release")
        open_report(work.folder / "results/release/private/report.html")
        command("Its export", work, "export_release")
        command("An audit with a judge that reads every reply", work, "judged")
        command("An adaptive user", work, "adaptive")
        write_dialogues(work.folder / "dialogues.jsonl", DIALOGUES * times)
        work.configure(studies={"theirs": {"extends": "imported", "dialogues": "dialogues.jsonl"}})
        command(f"An import of {DIALOGUES * times:,} dialogues", work, "theirs")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[1, 10], help="as multiples of the usual size")
    main(parser.parse_args().sizes)
