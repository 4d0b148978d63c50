"""What a line's words suggest: speech, a name, a time, a score. English and Chinese."""

import re

SENTENCE_END = re.compile(r"(?<!\b[A-Z])(?<!\bInc|\bLtd)(?<!\b[JS]r)[.?!…。？！，,][\"'”’)」♪ ]*$")
TALK = re.compile(
    r"\b(i|you|we|he|she|they|me|him|them|my|your|is|are|was|were|this|that|what|why)\b"
    r"|(n['’]t|['’](ll|re|ve|m))\b|^[-–♪]"
    r"|[我你他她您咱吗呢吧啊呀嘛这那]|了$|[什怎]么|[這嗎麼]",
    re.IGNORECASE,
)
PARTICLES = {"of", "and", "the", "for", "at", "in", "on", "to", "by", "a", "de", "van", "von"}
CHINESE_NAME = re.compile(
    r"(主任|教授|[记記]者|言人|持人|[经經]理|[总總][裁监監]|主席|始人|[专專]家|[医醫]生|居民|市民|[学學]生|[师師员員长長]"
    r"|公司|大[学學]|中心|[局院部所])(\s|$)|^第.{1,3}[章集课課节節]"
)
CREDIT = re.compile(
    r"\b(directed|produced|written|edited|music|created) by\b|^(cast|crew|starring|director|producers?)$"
    r"|^([总總执執]?行?[导導]演|[制製]片人?|[编編][剧劇]|主演|[监監][制製]|出品人|演[职職]?[员員]表)(\s|[:：]|$)",
    re.IGNORECASE,
)
ADDRESS = re.compile(r"\S*(@|www\.|\.(com|net|org|tv|cn)\b)\S*$|.{0,4}(公众号|抖音号|ID[:：])")
TIME = re.compile(
    r"\d\s?[:：]\s?\d\d|\d+[-/.]\d\d?[-/.]\d\d|\d月\d|\b[A-Za-z]{3,9}\.?( \d\d?,?)? (19|20)\d\d\b"
)
CALENDAR = re.compile(
    r"(?<![a-z])([ap]m|utc|gmt|[ecp][sd]?t|live|rec|cam(era)?|(mon|tues?|wed(nes)?|thu(rs)?|fri|sat(ur)?|sun)(day)?"
    r"|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6})(?![a-z])|星期.|北京时间|[上下]午|[年月日]",
    re.IGNORECASE,
)
TEAM = r"(([A-Z][A-Za-z]+ ?){1,2}|[\u3400-\u9fff]{2,5} ?)"
SCORE = re.compile(rf"{TEAM}\d+( ?[-–] ?\d+| : \d+|:\d) ?{TEAM}[\d:' ]*|({TEAM}\d{{1,3}} ?){{2}}[\d:' ]*")
NUMBER = re.compile(r"\d[\d\s-]*")


def letters(text: str) -> str:
    return "".join(filter(str.isalnum, text)).casefold()


def ems(text: str) -> float:
    """About how wide it is set. Han characters are square."""
    return sum(1 if char > "\u2e80" else 0.3 if char in " .,:'!iljtfrI" else 0.58 for char in text)


def is_speech(text: str) -> bool:
    return bool(SENTENCE_END.search(text) or TALK.search(text))


def is_sentence(text: str) -> bool:
    """Speech that is not set as the name of a work would be: The Way We Were, THIS IS IT."""
    return bool(SENTENCE_END.search(text) or (TALK.search(text) and not _is_capitalised(text)))


def is_name(text: str) -> bool:
    """Of a person, a post, a firm or a work. All capitals say too little: some subtitles are set so."""
    titled = _is_capitalised(text) and not text.isupper()
    return (titled or bool(CHINESE_NAME.search(text))) and not is_speech(text)


def _is_capitalised(text: str) -> bool:
    words = [word for word in text.split() if word[0].isalpha() and word not in PARTICLES]
    return len(words) > 1 and all(word[0].isupper() for word in words)


def is_stamp(text: str) -> bool:
    """A time or a date, and no sentence around it."""
    bare = TIME.search(text) and not any(map(str.isalpha, CALENDAR.sub("", text)))
    return bool(bare) and not SENTENCE_END.search(text)


def pattern(text: str) -> str:
    """What the values of one clock or counter have in common."""
    return re.sub(r"\d+", "0", letters(text))
