"""A detector, a reader and an export format. pyproject.toml names each as an entry point.

pip install ./examples/plugin
framegrep extract film.mp4 --detector bottom --reader masked --format words
"""

import re
from collections import Counter

import framegrep


class BottomDetector:
    """Finds only the lines in the lower half of the picture."""

    name = "bottom"

    def __init__(self, options: framegrep.ReadOptions) -> None:
        self.inner: framegrep.Detector = framegrep.plugins.load("detector", "stock")(options)

    def detect(self, picture, neighbours=()):
        return [quad for quad in self.inner.detect(picture) if quad[:, 1].min() > len(picture) / 2]


class MaskingReader:
    """Keeps digits, such as telephone numbers, out of transcripts."""

    name = "masked"

    def __init__(self, options: framegrep.ReadOptions) -> None:
        self.inner: framegrep.Reader = framegrep.plugins.load("reader", "neural")(options)

    def read(self, crops):
        return [framegrep.Reading(re.sub(r"\d", "x", text), sure) for text, sure in self.inner.read(crops)]


def count_words(transcript: framegrep.Transcript) -> str:
    words = Counter(word for line in transcript.lines for word in line.text.lower().split())
    return "".join(f"{count} {word}\n" for word, count in words.most_common())


WORDS = framegrep.Format("Word counts", "words", "text/plain", count_words)
