"""A byte-level tokenizer: its vocabulary, and the way from text to ids and back."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from numbers import Integral
from typing import TYPE_CHECKING

from nlpcourse._fast import tiktoken_encoding
from nlpcourse._io import tokenizer_json
from nlpcourse._io.files import PathName
from nlpcourse.bpe import patterns
from nlpcourse.bpe.patterns import GPT2_PATTERN, covering, split_at
from nlpcourse.bpe.run import require_text
from nlpcourse.errors import CourseError, require_whole_number

if TYPE_CHECKING:
    import tiktoken

BYTES = 256


class Tokenizer:
    """Get one from `train_tokenizer` or `load_tokenizer`.

    Ids 0 to 255 are the bytes. Merge i joins two earlier ids and makes id 256 + i. The special
    tokens come last.
    """

    def __init__(
        self,
        merges: Iterable[tuple[int, int]],
        pattern: str | None = GPT2_PATTERN,
        special_tokens: Iterable[str] = (),
        savings: Sequence[int] = (),
    ) -> None:
        patterns.require_pattern(pattern)
        self.merges, self.pattern = list(merges), pattern
        self.savings = list(savings)  # of each merge, on the training text
        self.vocabulary = [bytes([byte]) for byte in range(BYTES)]
        for left, right in self.merges:
            self.vocabulary.append(self.vocabulary[left] + self.vocabulary[right])
        special = patterns.require_special_tokens(special_tokens)
        self.special_tokens = {token: len(self) + i for i, token in enumerate(special)}
        self.vocabulary += [token.encode() for token in special]

    def __len__(self) -> int:
        return len(self.vocabulary)

    def __repr__(self) -> str:
        special = f" + {len(self.special_tokens)} special" if self.special_tokens else ""
        return f"<Tokenizer, V = {len(self):,}: 256 bytes + {len(self.merges):,} merges{special}>"

    def encode(self, text: str, *, special: bool = True) -> list[int]:
        """The ids of the text. With special=False, a special token is spelled as ordinary text."""
        require_text(text)
        encoding = self.to_tiktoken()
        ids: list[int] = []
        for place, part in enumerate(split_at(list(self.special_tokens) if special else [], text)):
            if place % 2:
                ids.append(self.special_tokens[part])
            else:
                ids += tiktoken_encoding.encode(encoding, part, self.pattern == GPT2_PATTERN)
        if self.pattern not in (GPT2_PATTERN, None) and self.decode(ids) != text:
            raise CourseError("pattern matches an empty string here, so text would be lost.")
        return ids

    def tokens(self, text: str) -> list[bytes]:
        """The text's tokens, each as the bytes that it spells."""
        return [self.vocabulary[token_id] for token_id in self.encode(text)]

    def decode(self, ids: Iterable[int]) -> str:
        """The text of the ids. Bytes that do not make a whole character become U+FFFD."""
        spelled = self.decode_bytes(ids)
        try:
            return spelled.decode("utf-8", "surrogatepass")
        except UnicodeDecodeError:
            return spelled.decode("utf-8", "replace")

    def decode_bytes(self, ids: Iterable[int]) -> bytes:
        if not isinstance(ids, Iterable):
            raise CourseError(f"Give the ids as a list, such as [{ids!r}].")
        ids = list(ids)
        try:
            if min(ids, default=0) >= 0:
                return b"".join(map(self.vocabulary.__getitem__, ids))
        except (IndexError, TypeError, ValueError):
            pass
        wrong = next(i for i in ids if not (isinstance(i, Integral) and i in range(len(self))))
        raise CourseError(f"Ids are whole numbers from 0 to {len(self) - 1:,}, not {wrong!r:.40}.")

    def shrunk_to(self, vocab_size: int) -> "Tokenizer":
        """The tokenizer that training would have given, had it stopped at this size."""
        fixed = BYTES + len(self.special_tokens)
        require_whole_number("vocab_size", vocab_size, minimum=fixed)
        if vocab_size > len(self):
            raise CourseError(f"This tokenizer has only {len(self):,} tokens. Train a larger one.")
        k = vocab_size - fixed
        return Tokenizer(self.merges[:k], self.pattern, self.special_tokens, self.savings[:k])

    def parts(self, token_id: int) -> tuple[int, ...]:
        """The two ids that were merged to make this one, or none for a byte or a special token."""
        return self.merges[token_id - BYTES] if 0 <= token_id - BYTES < len(self.merges) else ()

    def unmerge(self, ids: Iterable[int], below: int) -> list[int]:
        """Undo each merge whose id is `below` or more: the ids of a smaller vocabulary, quickly."""
        result, waiting = [], list(ids)
        while waiting:
            token_id = waiting.pop()
            if token_id >= below and (parts := self.parts(token_id)):
                waiting += parts
            else:
                result.append(token_id)
        return result[::-1]

    def to_tiktoken(self) -> "tiktoken.Encoding":
        """The same tokenizer as a tiktoken.Encoding, which also encodes batches in parallel."""
        return self._encoding

    def save(self, path: PathName) -> None:
        """Write a Hugging Face tokenizer.json. `load_tokenizer` reads it too."""
        ordinary = self.vocabulary[: BYTES + len(self.merges)]
        is_built_in = self.pattern in (GPT2_PATTERN, None)
        split = bool(self.pattern) if is_built_in else covering(self.pattern)
        tokenizer_json.write(path, ordinary, self.merges, split, self.special_tokens)

    @cached_property
    def _encoding(self) -> "tiktoken.Encoding":
        import tiktoken

        try:
            return tiktoken.Encoding(
                f"nlpcourse-{len(self)}",
                pat_str=covering(self.pattern),
                mergeable_ranks=dict(zip(self.vocabulary, range(BYTES + len(self.merges)))),
                special_tokens=self.special_tokens,
            )
        except ValueError as error:
            raise CourseError(f"tiktoken cannot use this pattern: {error}.") from None


def load_tokenizer(path: PathName) -> Tokenizer:
    """Read the file that `Tokenizer.save` wrote."""
    merges, split, special_tokens = tokenizer_json.read(path)
    if isinstance(split, bool):
        return Tokenizer(merges, GPT2_PATTERN if split else None, special_tokens)
    pattern = split.removeprefix("(?:").removesuffix(f")|{patterns.ANY_CHARACTER}")
    if covering(pattern) != split:
        raise CourseError(f"{path} prepares its text in another way than the course does.")
    return Tokenizer(merges, pattern, special_tokens)
