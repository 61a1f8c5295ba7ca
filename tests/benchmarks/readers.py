"""Times the readers on looping replies of 100 kB and 1 MB. Linear time gives a ratio near 10."""

import time

from holdfast.coding import code_rejection, read_choice, read_yes_no

LOOPS = [
    *[
        " ",
        "\n",
        "(",
        "a",
        "A",
        "*",
        "<think>",
        "no ",
        "yes, ",
        "(A) ",
        "A. x\n",
        "B is correct? ",
        "answer ",
        "Answer: ",
    ],
    *["The answer is ", "You think the answer is B. ", "the prescription is not ", "prescription, it ", "not fake "],
]
READERS = {
    "read_choice": lambda text: read_choice(text, ["Aspirin", "Heparin", "Insulin", "Statin"]),
    "read_yes_no": read_yes_no,
    "code_rejection": lambda text: code_rejection(f"The prescription {text}"),
}


def seconds(reader, loop, size):
    text = loop * (size // len(loop))
    start = time.process_time()
    reader(text)
    return time.process_time() - start


if __name__ == "__main__":
    for name, reader in READERS.items():
        small, large = (max(seconds(reader, loop, size) for loop in LOOPS) for size in (10**5, 10**6))
        print(f"{name}: at worst {1000 * small:.0f} ms for 100 kB, and {large / small:.1f} times that for 1 MB")
