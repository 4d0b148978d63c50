"""A line's language, as far as its script tells."""

import unicodedata
from collections import Counter

# By the first word of a letter's Unicode name.
LANGUAGES = {
    "LATIN": "en",
    "CJK": "zh",
    "HIRAGANA": "ja",
    "KATAKANA": "ja",
    "HANGUL": "ko",
    "CYRILLIC": "ru",
    "ARABIC": "ar",
    "HEBREW": "he",
    "GREEK": "el",
    "THAI": "th",
    "DEVANAGARI": "hi",
    "BENGALI": "bn",
    "TAMIL": "ta",
    "GEORGIAN": "ka",
    "ARMENIAN": "hy",
}

# Latin names are common inside other scripts, and the reverse is rare.
LATIN_WEIGHT = 0.2


def language_of(text: str) -> str:
    """The usual language of the main script: every Latin text is `en`, and one with no letters `und`."""
    letters = filter(str.isalpha, unicodedata.normalize("NFKC", text))
    scripts = (unicodedata.name(letter, "").partition(" ")[0] for letter in letters)
    votes = Counter(LANGUAGES[script] for script in scripts if script in LANGUAGES)
    if votes["ja"] or votes["ko"]:  # both borrow Chinese characters
        votes["ja" if votes["ja"] > votes["ko"] else "ko"] += votes.pop("zh", 0)
    return max(votes, key=lambda code: votes[code] * (LATIN_WEIGHT if code == "en" else 1), default="und")
