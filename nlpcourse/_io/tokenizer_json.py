"""Hugging Face's tokenizer.json, the one format in which a tokenizer is saved.

Its byte-level step can apply GPT-2's pattern. Any other pattern is a step of its own before that.
"""

import json
from pathlib import Path
from typing import Any

from nlpcourse._io.files import PathName, writing
from nlpcourse._io.text import read_text
from nlpcourse.errors import CourseError

Merges = list[tuple[int, int]]
Split = str | bool  # a pattern, or else whether to use GPT-2's

# The format writes each byte as one visible character: itself if it is one, or else the next
# character from U+0100 on. That is why a space appears as Ġ.
INVISIBLE = [byte for byte in range(256) if not chr(byte).isprintable() or chr(byte) == " "]
STAND_INS = {byte: 256 + place for place, byte in enumerate(INVISIBLE)}


def write(
    path: PathName,
    vocabulary: list[bytes],
    merges: Merges,
    split: Split,
    special_tokens: dict[str, int],
) -> None:
    path = Path(path).expanduser()
    if path.is_dir():
        raise CourseError(f"Cannot write {path}: it is a folder. Try {path / 'tokenizer.json'}.")
    names = [_name(token) for token in vocabulary]
    if clashes := special_tokens.keys() & names:
        raise CourseError(f"In tokenizer.json, {min(clashes)!r} also names an ordinary token.")
    plain = dict.fromkeys(["single_word", "lstrip", "rstrip", "normalized"], False)
    document = {
        "version": "1.0",
        "added_tokens": [
            {"id": token_id, "content": token, "special": True, **plain}
            for token, token_id in special_tokens.items()
        ],
        "normalizer": None,
        "pre_tokenizer": _pre_tokenizer(split),
        "post_processor": None,
        "decoder": _byte_level(use_regex=True),
        "model": {
            "type": "BPE",
            "vocab": {name: token_id for token_id, name in enumerate(names)},
            "merges": [[names[left], names[right]] for left, right in merges],
        },
    }
    with writing(path) as file:
        file.write(json.dumps(document, ensure_ascii=False).encode())


def read(path: PathName) -> tuple[Merges, Split, list[str]]:
    """The merges, the pattern and the special tokens."""
    text = read_text(path, "utf-8")
    try:
        return _understand(json.loads(text))
    except json.JSONDecodeError as error:
        reason = f"it is not JSON ({error})"
    except CourseError as error:
        reason = str(error)
    except (LookupError, TypeError, ValueError, ArithmeticError, AttributeError, RecursionError):
        reason = "it does not hold the vocabulary and merges of a byte-level BPE model"
    raise CourseError(f"{path} is not a tokenizer that this course can read: {reason}.")


def _understand(document: dict[str, Any]) -> tuple[Merges, Split, list[str]]:
    model, added = document["model"], document["added_tokens"]
    ids = model["vocab"]
    # Before version 0.20, the tokenizers library wrote a merge as "a b".
    pairs = [merge.split(" ") if isinstance(merge, str) else merge for merge in model["merges"]]
    merges = [(int(ids[left]), int(ids[right])) for left, right in pairs]
    names = [_name(bytes([byte])) for byte in range(256)]
    names += [left + right for left, right in pairs]
    in_order = all(max(pair) < new for new, pair in enumerate(merges, 256))
    found = [*map(ids.get, names), *(token["id"] for token in added)]
    if not in_order or found != list(range(len(found))):
        raise CourseError("its ids are not the bytes, then the merges, then the special tokens")

    cutter = document["pre_tokenizer"]
    *before, last = cutter.get("pretokenizers", [cutter])
    last.setdefault("use_regex", True)  # older files lack it
    last["trim_offsets"] = True  # which changes no token
    split = before[0]["pattern"]["Regex"] if before else last["use_regex"]
    if cutter != _pre_tokenizer(split) or document.get("normalizer") is not None:
        raise CourseError("it prepares its text in another way")
    return merges, split, [token["content"] for token in added]


def _name(token: bytes) -> str:
    return token.decode("latin-1").translate(STAND_INS)


def _pre_tokenizer(split: Split) -> dict[str, Any]:
    if isinstance(split, bool):
        return _byte_level(use_regex=split)
    options = {"pattern": {"Regex": split}, "behavior": "Isolated", "invert": False}
    steps = [{"type": "Split", **options}, _byte_level(use_regex=False)]
    return {"type": "Sequence", "pretokenizers": steps}


def _byte_level(use_regex: bool) -> dict[str, Any]:
    options = {"add_prefix_space": False, "trim_offsets": True, "use_regex": use_regex}
    return {"type": "ByteLevel", **options}
