"""Plain `{name}` placeholders, for custom prompts and request templates. Nothing is evaluated."""

import re

NAMES = ("rubric", "criteria", "task", "source", "text", "first", "second")
# Other tools double the braces, so a pasted prompt may have either form.
PLACEHOLDER = re.compile(r"\{\{ ?([A-Za-z_]\w++) ?\}\}|\{([A-Za-z_]\w++)\}")


def names_in(template: str) -> set[str]:
    return {match[1] or match[2] for match in PLACEHOLDER.finditer(template)}


def fill(template: str, values: dict[str, str]) -> str:
    """One pass, so that a value which looks like a placeholder stays as it is."""
    return PLACEHOLDER.sub(lambda match: values.get(match[1] or match[2], match[0]), template)
