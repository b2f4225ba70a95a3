"""Times reading the words of a digital PDF, each with its box.

Usage: words.py pypdfium2|pdfplumber <file> <most pages>
"""

import json
import re
import sys
import time
from collections.abc import Iterator

import pdfplumber
import pypdfium2


def with_pdfium(path: str) -> Iterator[list[object]]:
    """It has no words, so they are cut from its text, and boxed by their first and last letters."""
    for page in pypdfium2.PdfDocument(path):
        text = page.get_textpage()
        words = []
        for word in re.finditer(r"\S+", text.get_text_range()):
            first, last = (
                text.get_charbox(at, loose=True) for at in (word.start(), word.end() - 1)
            )
            words.append((word.group(), (*first[:2], *last[2:])))
        yield words


def with_pdfplumber(path: str) -> Iterator[list[object]]:
    with pdfplumber.open(path) as pdf:
        for page in pdf.pages:
            yield page.extract_words()
            page.close()


def main() -> None:
    read = {"pypdfium2": with_pdfium, "pdfplumber": with_pdfplumber}[sys.argv[1]]
    start = time.perf_counter()
    counts = [
        len(words) for _, words in zip(range(int(sys.argv[3])), read(sys.argv[2]), strict=False)
    ]
    seconds = time.perf_counter() - start
    print(json.dumps({"seconds": seconds, "pages": len(counts), "words": sum(counts)}))


if __name__ == "__main__":
    main()
