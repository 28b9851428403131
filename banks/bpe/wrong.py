"""Wrong answers to the BPE homework. Each stands in for one function of the solution."""

from itertools import product

from autograder.bank import Bank

bank = Bank()

RULE = "lecture 10, section 2"
GREEDY = "lecture 10, section 4"
TABLE = "lecture 10, section 5"
WORDS = "the text of task 8"

TEXTS = ["aa", "aaa", "aab", "baa", "aaaa", "aaab", "abbb", "abbbb", "ababba", "abaabab"]
TEXTS += [
    "banana",
    "babab",
    "dcbacba",
    "abcdecdfab",
    "aabaaaba",
    "aabaa",
    "abcabcdedeab",
    "cabcabxyxyzab",
]
SEQUENCES = [list(text) for text in TEXTS] + [["ab", "a", "ab", "ab"], ["aa", "b", "a", "ba"]]
PAIRS = [("a", "a"), ("a", "b"), ("ab", "a")]
MERGES = [[("a", "a"), ("aa", "a")], [("b", "c"), ("a", "b")], [("a", "b"), ("c", "ab")]]
WORD_LISTS = [{"to": 3, "top": 2}, {"at": 1, "it": 2, "no": 5, "nod": 3}, {"ab": 9, "abcab": 2}]

bank.probe("replace_pair", product(SEQUENCES, PAIRS))
bank.probe("pair_savings", zip(SEQUENCES))
bank.probe("choose_pair", zip([*SEQUENCES, ["xy", "a", "b", "a", "b", "x", "y", "x", "y"]]))
bank.probe("train", product(TEXTS, [1, 3]))
bank.probe("encode", product(["aaaa", "aaaaaaa", "abc", "cab", "cabcab", "abcab"], MERGES))
bank.probe("tokens_per_word", product(WORD_LISTS, [[], [("a", "b")], [("t", "o"), ("o", "</w>")]]))
bank.probe("train_words", product(WORD_LISTS, [1, 2, 4]))
bank.probe(
    "compress",
    product(["aaa", "aaaX", "YaaaaaX"], [[("a", "a")], [("a", "a"), ("aa", "a")]], ["XYZW", "PQ"]),
)
bank.probe(
    "expand",
    product(["X", "Y", "ZbX"], [[("X", "aa"), ("Y", "Xa"), ("Z", "YX")], [("X", "ab")]]),
)


@bank.wrong(
    "replace_pair",
    "Replaces in the joined string",
    "It matches the pair in text, where the end of one token can pass for a whole token.",
    GREEDY,
)
def replaces_in_joined_string(tokens, pair):
    return " ".join(tokens).replace(" ".join(pair), "".join(pair)).split()


@bank.wrong(
    "replace_pair",
    "Merges the first occurrence only",
    "The scan stops at the first match, though the pair occurs again.",
    RULE,
)
def merges_first_only(tokens, pair):
    for i in range(len(tokens) - 1):
        if (tokens[i], tokens[i + 1]) == pair:
            return tokens[:i] + ["".join(pair)] + tokens[i + 2 :]
    return list(tokens)


@bank.wrong(
    "replace_pair",
    "Drops the last token",
    "The last token is lost whenever it is not part of a merge.",
    RULE,
)
def drops_last_token(tokens, pair):
    result, i = [], 0
    while i < len(tokens) - 1:
        matches = (tokens[i], tokens[i + 1]) == pair
        result.append("".join(pair) if matches else tokens[i])
        i += 2 if matches else 1
    return result


@bank.wrong(
    "replace_pair",
    "Scans from the right",
    "In a run of odd length, the symbol left over is at the wrong end.",
    RULE,
)
def scans_from_the_right(tokens, pair):
    result = []
    for token in reversed(tokens):
        if result and (token, result[0]) == pair:
            result[0] = token + result[0]
        else:
            result.insert(0, token)
    return result


@bank.wrong(
    "replace_pair",
    "Keeps the second token",
    "After a merge, the scan reads the second token of the pair again.",
    RULE,
)
def keeps_second_token(tokens, pair):
    return ["".join(pair) if tuple(tokens[i : i + 2]) == pair else t for i, t in enumerate(tokens)]


@bank.wrong(
    "replace_pair",
    "Matches the spelling of the pair",
    "It merges any two neighbours that join to the same string, wherever their border lies.",
    GREEDY,
)
def matches_spelling(tokens, pair):
    result, i = [], 0
    while i < len(tokens):
        width = 2 if "".join(tokens[i : i + 2]) == "".join(pair) and tokens[i + 1 :] else 1
        result.append("".join(tokens[i : i + width]))
        i += width
    return result


@bank.wrong(
    "replace_pair",
    "Never finds the pair",
    "Nothing is ever merged. In Python, a list does not equal a tuple.",
    "the text of task 1",
)
def compares_list_with_tuple(tokens, pair):
    return list(tokens)


@bank.wrong(
    "pair_savings",
    "Halves a count that spans several runs",
    "It pools the runs of a symbol before it allows for overlap, though each run stands alone.",
    RULE,
)
def halves_the_total(tokens):
    counts = Counter(zip(tokens, tokens[1:]))
    return {(x, y): (n + 1) // 2 if x == y else n for (x, y), n in counts.items()}


@bank.wrong(
    "choose_pair",
    "Compares the pairs and not their savings",
    "It returns the pair that is last in the alphabet, whatever it saves.",
    GREEDY,
)
def largest_key(tokens):
    return max(pair_savings(tokens), default=None)


@bank.wrong(
    "pair_savings",
    "Counts overlapping pairs",
    "It counts how often a pair occurs, which in a run of one symbol is more than it saves.",
    RULE,
)
def counts_overlaps(tokens):
    return Counter(zip(tokens, tokens[1:]))


@bank.wrong(
    "pair_savings",
    "Skips every repeat of a pair",
    "A run of one symbol counts once however long it is, though a long run saves more.",
    RULE,
)
def skips_repeats(tokens):
    pairs = list(zip(tokens, tokens[1:]))
    return Counter(pair for i, pair in enumerate(pairs) if i == 0 or pair != pairs[i - 1])


@bank.wrong(
    "pair_savings",
    "Counts in the joined string",
    "It counts a pair's letters in the text, also where the token borders lie elsewhere.",
    GREEDY,
)
def counts_in_joined_string(tokens):
    return {(x, y): "".join(tokens).count(x + y) for x, y in zip(tokens, tokens[1:])}


@bank.wrong(
    "pair_savings",
    "Skips the token after any doubled pair",
    "The pair that starts on the second of two equal tokens is never counted.",
    RULE,
)
def skips_after_double(tokens):
    counts, i = Counter(), 0
    while i < len(tokens) - 1:
        counts[tokens[i], tokens[i + 1]] += 1
        i += 2 if tokens[i] == tokens[i + 1] else 1
    return counts


@bank.wrong(
    "choose_pair",
    "Breaks ties alphabetically",
    "Among the best pairs it takes the first in the alphabet, wherever that pair stands.",
    GREEDY,
)
def alphabetical_ties(tokens):
    savings = pair_savings(tokens)
    return max(sorted(savings), key=savings.get, default=None)


@bank.wrong(
    "choose_pair",
    "Breaks ties by the end of the alphabet",
    "Among the best pairs it takes the last in the alphabet, wherever that pair stands.",
    GREEDY,
)
def reverse_alphabetical_ties(tokens):
    ranked = [(saving, pair) for pair, saving in pair_savings(tokens).items()]
    return max(ranked)[1] if ranked else None


@bank.wrong(
    "choose_pair",
    "Breaks ties in the joined string",
    "It looks for the leftmost pair in text, where one long token can pass for a pair.",
    GREEDY,
)
def ties_in_joined_string(tokens):
    savings, text = pair_savings(tokens), "".join(tokens)
    return min(savings, key=lambda pair: (-savings[pair], text.find("".join(pair))), default=None)


@bank.wrong(
    "choose_pair",
    "Lets the last tie win",
    "A pair that only equals the best so far takes its place.",
    GREEDY,
)
def last_tie_wins(tokens):
    best, most = None, 0
    for pair, saving in pair_savings(tokens).items():
        if saving >= most:
            best, most = pair, saving
    return best


@bank.wrong(
    "train",
    "Keeps the order of earlier rounds",
    "A tie goes to the pair that was seen first in training, not in the current sequence.",
    GREEDY,
)
def keeps_dict_order(text, k):
    tokens, merges, savings = list(text), [], {}
    while len(merges) < k and len(tokens) > 1:
        savings = dict.fromkeys(savings, 0) | pair_savings(tokens)
        merges.append(max(savings, key=savings.get))
        tokens = replace_pair(tokens, merges[-1])
    return merges


@bank.wrong(
    "train",
    "Never counts again",
    "Every merge comes from the savings of the original text, so merged tokens never merge.",
    GREEDY,
)
def never_refreshes(text, k):
    return [pair for pair, _ in Counter(pair_savings(list(text))).most_common(k)]


@bank.wrong(
    "train",
    "Throws the merged sequence away",
    "The sequence never changes, so the same pair wins every round.",
    GREEDY,
)
def discards_the_result(text, k):
    return [choose_pair(list(text))] * k if len(text) > 1 else []


@bank.wrong(
    "train",
    "Stops when no pair repeats",
    "It ends early, at the first pair that saves only 1.",
    GREEDY,
)
def stops_at_one(text, k):
    tokens, merges = list(text), []
    while len(merges) < k and max(pair_savings(tokens).values(), default=0) > 1:
        merges.append(choose_pair(tokens))
        tokens = replace_pair(tokens, merges[-1])
    return merges


@bank.wrong(
    "encode",
    "Encodes by longest match",
    "It takes the longest known token at each place, which ignores the order of the merges.",
    TABLE,
)
def longest_match(text, merges):
    vocabulary, tokens = sorted(map("".join, merges), key=len, reverse=True), []
    while text:
        tokens.append(next((token for token in vocabulary if text.startswith(token)), text[0]))
        text = text[len(tokens[-1]) :]
    return tokens


@bank.wrong(
    "encode",
    "Replays the merges backwards",
    "A late merge is tried before the tokens that it joins exist.",
    TABLE,
)
def replays_backwards(text, merges):
    tokens = list(text)
    for pair in merges[::-1]:
        tokens = replace_pair(tokens, pair)
    return tokens


@bank.wrong(
    "compress",
    "Uses a symbol that is in the text",
    "A new symbol is not fresh, so it cannot be told from the same character in the text.",
    TABLE,
)
def symbol_not_fresh(text, merges, spare):
    names, table = {}, []
    for symbol, (x, y) in zip(spare, merges):
        names[x + y] = symbol
        table.append((symbol, names.get(x, x) + names.get(y, y)))
        text = text.replace(table[-1][1], symbol)
    return text, table


@bank.wrong(
    "compress",
    "Looks for tokens among symbols",
    "It searches for a merged token's spelling, which has already been replaced by a symbol.",
    "lecture 10, section 3",
)
def searches_for_spelling(text, merges, spare):
    table = list(zip([symbol for symbol in spare if symbol not in text], map("".join, merges)))
    for symbol, spelling in table:
        text = text.replace(spelling, symbol)
    return text, table


@bank.wrong(
    "expand",
    "Decodes in forward order",
    "Symbols that appear when a later merge is undone are never expanded.",
    TABLE,
)
def decodes_forward(compressed, table):
    for symbol, pair in table:
        compressed = compressed.replace(symbol, pair)
    return compressed


@bank.wrong(
    "train_words",
    "Ignores the word counts",
    "Every distinct word counts once, however often it occurs.",
    WORDS,
)
def ignores_counts(word_counts, k):
    words, merges = [[*word, END] for word in word_counts], []
    for _ in range(k):
        totals = Counter()
        for word in words:
            totals.update(pair_savings(word))
        merges += [pair for pair, _ in totals.most_common(1)]
        words = [replace_pair(word, merges[-1]) for word in words]
    return merges


@bank.wrong("train_words", "Leaves out the end mark", "No merge ever involves END.", WORDS)
def no_end_mark(word_counts, k):
    words, merges = [list(word) for word in word_counts], []
    for _ in range(k):
        totals = Counter()
        for word, count in zip(words, word_counts.values()):
            totals.update({pair: n * count for pair, n in pair_savings(word).items()})
        merges += [pair for pair, _ in totals.most_common(1)]
        words = [replace_pair(word, merges[-1]) for word in words] if merges else words
    return merges


@bank.wrong(
    "train_words",
    "Splits the end mark",
    "END is taken apart into four characters, where it should be one token.",
    WORDS,
)
def splits_end_mark(word_counts, k):
    words, merges = [list(word + END) for word in word_counts], []
    for _ in range(k):
        totals = Counter()
        for word, count in zip(words, word_counts.values()):
            totals.update({pair: n * count for pair, n in pair_savings(word).items()})
        merges += [pair for pair, _ in totals.most_common(1)]
        words = [replace_pair(word, merges[-1]) for word in words]
    return merges


@bank.wrong(
    "tokens_per_word",
    "Averages over distinct words",
    "A rare word weighs as much as a common one.",
    WORDS,
)
def unweighted_average(word_counts, merges):
    words = [[*word, END] for word in word_counts]
    for pair in merges:
        words = [replace_pair(word, pair) for word in words]
    return sum(map(len, words)) / len(words)


@bank.wrong(
    "tokens_per_word",
    "Measures words with a split end mark",
    "END is taken apart into four characters, where it should be one token.",
    WORDS,
)
def average_with_split_end(word_counts, merges):
    total = sum(count * len(encode(word + END, merges)) for word, count in word_counts.items())
    return total / sum(word_counts.values())


@bank.wrong(
    "tokens_per_word",
    "Measures words without the end mark",
    "END is neither merged nor counted.",
    WORDS,
)
def average_without_end(word_counts, merges):
    total = sum(count * len(encode(word, merges)) for word, count in word_counts.items())
    return total / sum(word_counts.values())
