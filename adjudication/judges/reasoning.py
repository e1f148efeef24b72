"""Separates a model's private reasoning, which may hold draft verdicts, from its answer."""

import re

NAMES = "think|thinking|thought|thoughts|reasoning|scratchpad|seed:think"
OPENING = (
    rf"<(?:{NAMES})(?:\s[^<>]{{0,200}})?>",
    r"\[think\]",
    "◁think▷",
    r"<\|(?:begin_of_thought|start_thinking)\|>",
    r"<\|channel\|>analysis",
    r"<\|channel>thought",
)
CLOSING = (
    rf"</(?:{NAMES})\s{{0,20}}>",
    r"\[/think\]",
    "◁/think▷",
    r"<\|(?:end_of_thought|end_thinking)\|>",
    r"<\|channel\|>final",
    r"<channel\|>",
)
TAG = re.compile(f"(?P<opening>{'|'.join(OPENING)})|{'|'.join(CLOSING)}", re.IGNORECASE)


def without_reasoning(text: str) -> str | None:
    """The text outside reasoning blocks, or None if it is unclear where the reasoning ends."""
    kept = []
    depth = position = 0
    for tag in TAG.finditer(text):
        before = text[position : tag.start()]
        if tag["opening"]:
            if depth == 0:
                kept.append(before)
            depth += 1
        elif depth:
            depth -= 1
        # Some chat templates write the opening tag themselves, so the first tag may be a closing
        # one. Later on, or inside an object, it is more likely quoted from the work.
        elif position or before.count("{") > before.count("}"):
            return None
        position = tag.end()
    return None if depth else "\n".join([*kept, text[position:]])


def after_leading_reasoning(text: str) -> str:
    """For a reply that may start inside a string, where any later tag is only a quotation."""
    opening = TAG.match(text.lstrip())
    if opening and opening["opening"]:
        for tag in TAG.finditer(text):
            if not tag["opening"]:
                return text[tag.end() :]
    return text
