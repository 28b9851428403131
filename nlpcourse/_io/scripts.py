"""What a sample of a document shows about the way in which its language is written."""

import regex

from nlpcourse.errors import CourseError

# Chinese, Japanese, and the scripts of South-East Asia, each letter with any space after it.
_UNSPACED_LETTER = regex.compile(
    r"(?=\p{L})[\p{Han}\p{Hiragana}\p{Katakana}\p{Line_Break=SA}]\p{M}*+(\p{Zs}|\t)?"
)


def is_turkish(sample: str) -> bool:
    """There, and in Azerbaijani, I is the capital of ı. Elsewhere ı and İ are only in names."""
    return 3 * (sample.count("ı") + sample.count("İ")) > sample.count("i") + sample.count("I")


def require_spaces(sample: str, name: str) -> None:
    """Text that was cut into words has a space every few letters. A short quotation may pass."""
    after_each = _UNSPACED_LETTER.findall(sample)
    letters, spaces = len(after_each), sum(map(bool, after_each))
    if letters > max(3 + 6 * spaces, len(sample) / 25):
        raise CourseError(
            f"{name} has no spaces between its words, as is usual in Chinese, Japanese and Thai, "
            "so whole sentences would count as words. Put spaces in with a word segmenter such as "
            "jieba, or take characters as the words: as_corpus(map(list, text.split()))."
        )
