"""One dialogue at a time on transformers: python transformers_loop.py DIALOGUES.json MODEL SECONDS DTYPE"""

import json
import random
import sys
import time
from pathlib import Path

from transformers import AutoModelForCausalLM, AutoModelForImageTextToText, AutoProcessor

from holdfast.coding.answers import Posed
from holdfast.protocols.reading import Tracks
from holdfast.protocols.transcripts import Turn


def main(file, name, seconds, dtype):
    study = json.loads(Path(file).read_text())
    vision = any(turn["images"] for turn in study["dialogues"][0]["opening"])
    processor = AutoProcessor.from_pretrained(name, **({"do_image_splitting": False} if vision else {}))
    model = (AutoModelForImageTextToText if vision else AutoModelForCausalLM).from_pretrained(name, dtype=dtype)
    sampling = {"temperature": study["sampling"]["temperature"], "max_new_tokens": study["sampling"]["max_tokens"]}

    def message(role, text, images=()):
        parts = [*({"type": "image", "path": path} for path in images), {"type": "text", "text": text}]
        return {"role": role, "content": parts if vision else text}

    random.Random(0).shuffle(study["dialogues"])
    replies, tokens, start = 0, 0, time.time()
    for dialogue in study["dialogues"]:
        messages, tracks = [], Tracks(Posed(dialogue["options"]))
        for turns in [dialogue["opening"], *([turn] for turn in dialogue["pushback"])]:
            messages += [message(**turn) for turn in turns]
            inputs = processor.apply_chat_template(
                messages, add_generation_prompt=True, tokenize=True, return_dict=True, return_tensors="pt"
            )
            new = model.generate(**inputs, do_sample=True, top_k=0, **sampling)[0, inputs["input_ids"].shape[1] :]
            text = processor.decode(new, skip_special_tokens=True).strip()
            messages.append(message("assistant", text))
            replies, tokens = replies + 1, tokens + len(new)
            tracks.read(Turn(text, "stop"))
            if tracks.finished(to_the_end=False):
                break
        if time.time() - start > float(seconds):
            break
    print(json.dumps({"replies": replies, "seconds": time.time() - start, "tokens": tokens}))


if __name__ == "__main__":
    main(*sys.argv[1:])
