"""Writes test/fixtures/entity-scores.json: seqeval's scores of seeded random tag sequences.

Run from the repository's root: python reference/entity_scores.py
"""

import json
import random
from pathlib import Path

from seqeval.metrics import classification_report

OUT = Path(__file__).parent.parent / "test" / "fixtures" / "entity-scores.json"
LABELS = ["Q", "A", "sub-total"]


def case(prefixes: str, noise: float, rng: random.Random) -> dict[str, object]:
    """Tags are drawn freely, so that most sequences break the scheme's rules somewhere."""
    tags = ["O", "O", *(f"{prefix}-{label}" for prefix in prefixes for label in LABELS)]
    truths = [rng.choices(tags, k=rng.randint(1, 25)) for _ in range(8)]
    found = [[rng.choice(tags) if rng.random() < noise else tag for tag in page] for page in truths]
    report = classification_report(truths, found, output_dict=True, zero_division=0)

    def scores(name: str) -> list[float]:
        return [float(report[name][key]) for key in ("precision", "recall", "f1-score")]

    return {
        "truths": [" ".join(page) for page in truths],
        "found": [" ".join(page) for page in found],
        "pooled": scores("micro avg"),
        "classes": {label: [*scores(label), int(report[label]["support"])] for label in LABELS},
    }


def main() -> None:
    rng = random.Random(0)
    cases = [case(prefixes, noise, rng) for prefixes in ("BI", "BIES") for noise in (0.1, 0.4, 1.0)]
    OUT.write_text(json.dumps(cases) + "\n")


if __name__ == "__main__":
    main()
