"""The `{name}` placeholders and `[[mentions]]` of prompts and document templates."""

import re

PLACEHOLDER = re.compile(r"\{([a-z_]+)\}")
_MENTION = re.compile(r"\[\[(.*?)\]\]", re.DOTALL)


def fill(template: str, **values: str) -> str:
    """One pass, so that braces in a question stay text."""
    return PLACEHOLDER.sub(lambda match: values.get(match[1], match[0]), template)


def worded(turn: str, mention: str | None) -> str:
    """A turn in its document wording, or with no `mention` in its verbal one."""
    return _MENTION.sub(lambda match: fill(match[1], document=mention) if mention else "", turn)
