"""A judge's repairs in plain words."""

from adjudication.judges.repairs import Repairs


def described(repairs: Repairs) -> list[str]:
    examples = len(repairs.examples)
    shown = f"{examples} examples" if examples > 1 else "example"
    share = f", passing at {repairs.pass_share:.0%} of the weight" * (repairs.pass_share != 1)
    sentences = [
        (repairs.both_orders, "Asks in both orders, and calls a flip a tie"),
        (repairs.average_orders, "Scores in both orders, and averages the scores"),
        (repairs.samples > 1, f"Asks {repairs.samples} times, and takes the vote or the mean"),
        (repairs.per_criterion, f"Makes one call for each criterion{share}"),
        (repairs.style_apart, f"Scores style apart{_listed(repairs.style_criteria)}"),
        (repairs.strip_labels, f"Strips author and model labels{_listed(repairs.more_labels)}"),
        (repairs.ignore_length, "States that length does not count"),
        (examples, f"Shows the same {shown} in every call"),
    ]
    return [sentence for applies, sentence in sentences if applies]


def _listed(names: tuple[str, ...]) -> str:
    return f" ({', '.join(names)})" if names else ""
