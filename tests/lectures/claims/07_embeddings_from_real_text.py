# Training is random, so each bound leaves room well beyond what several seeds gave.


def found(vectors, word, wanted, among):
    """How many of the wanted words are among the word's nearest."""
    return len(set(wanted.split()) & set(neighbours(vectors, word, among)))


def roughness(vectors):
    return np.abs(np.diff(vectors.loss_curve[1][-40:])).mean()


# Section 1
assert round(len(corpus.ids), -5) == 2_000_000 and round(len(emb), -3) == 12_000
assert len(emb) < len(corpus.words) / 2
assert emb.loss_curve[1].min() > 2 and 2.2 < emb.epoch_losses[-1] < emb.epoch_losses[0] < 2.7

# Section 2
assert found(emb, "three", "two four five six seven eight nine ten", 5) >= 4
assert found(emb, "navy", "army", 6) and found(emb, "should", "must", 6)
assert found(emb, "freedom", "liberty", 6) and not found(emb, "bank", "river shore stream", 6)
assert (count["virus"], count["queen"]) == (5, 12) and count["hate"] < 20
common, rare = by_chance.values()
assert np.mean(common > 0.7) < 0.01 and np.mean(rare > 0.7) > 0.25
assert abs(word2vec.cosine(emb["navy"], again["navy"])) < 0.5
assert found(again, "navy", " ".join(neighbours(emb, "navy", 8)), 8) >= 3

# Section 3
assert 0.4 < kept < 0.6
middles = [np.mean([points[chosen.index(w)] for w in words.split()], 0) for words in kinds.values()]
for middle, words in zip(middles, kinds.values()):
    own = points[[chosen.index(word) for word in words.split()]]
    assert np.std(own - middle) < np.std(points) / 2

# Section 4
assert answer == "her"
assert max(place["took"], place["daughter"], place["sailors"]) <= 15
assert min(place["hate"], place["queen"]) > 3
assert found(emb, "king", "luther martin jr", 30) and found(emb, "king", "emperor majesty", 30)
assert solved.total == 19_544 and 0.06 < solved.accuracy < 0.1
assert set(names[-4:]) >= {"gram3-comparative", "family"} and shares["city-in-state"] < 0.05
assert 0.84 < outcomes["a word of the question"] / outcomes.total() < 0.96

# Section 5
assert len(five) == 5
assert 0.31 < agreement["WordSim-353"].spearman < 0.46
assert 0.15 < agreement["SimLex-999"].spearman < 0.26
assert [round(1 - score.used / score.total, 1) for score in agreement.values()] == [0.4, 0.4]

# Section 6
assert found(wide, "panama", "canal", 5) and not found(narrow, "panama", "canal", 3)
assert found(narrow, "soviet", "german japanese russian chinese turkish ottoman", 5)
assert found(narrow, "nuclear", "atomic", 5) and found(wide, "nuclear", "weapons", 5)
assert by_window["m = 10"]["WordSim-353"] > by_window["m = 1"]["WordSim-353"] + 0.06
for measure in ("last loss", "WordSim-353"):
    assert min(by_window, key=lambda run: by_window[run][measure]) == "m = 1"
assert by_dim[2]["WordSim-353"] + 0.1 < by_dim[16]["WordSim-353"]
assert by_dim[100]["WordSim-353"] < by_dim[16]["WordSim-353"] + 0.08
assert by_dim[100]["analogies"] > 2 * by_dim[16]["analogies"]
assert by_dim[300]["WordSim-353"] < by_dim[100]["WordSim-353"] + 0.06
assert by_dim[300]["analogies"] < by_dim[100]["analogies"] + 0.025

# Section 7
assert max(places) <= 30 and places[0] <= 5
assert set.intersection(*({frame for frame, _ in seen.most_common(4)} for seen in frames.values()))

# Section 8
for run in (emb, again):
    assert np.mean([lean(run, word) for word in care]) > 0.02
    assert np.mean([lean(run, word) for word in authority]) < 0
    leans = [lean(run, word) for word in authority]
    assert max(leans[:2]) < 0 and np.mean(leans[:2]) < np.mean(leans[2:])
early, late = (data.speeches(**years) for years in ({"last_year": 1899}, {"first_year": 1970}))
assert late.count(" women") / len(late) > 5 * early.count(" women") / len(early)

# Section 9
assert found(mine, "energy", "skill intelligence vigor courage enterprise zeal patriotism", 10)
assert found(emb, "energy", "renewable solar fuels fuel oil fossil", 6)
mine.save("mine.txt")
assert word2vec.load("mine.txt").words == mine.words

# Exercises
assert emb.analogy("he", "she", "his")[0][0] == answer
assert np.isclose(word2vec.spearman([9, 7, 4, 1], [0.5, 0.6, 0.3, 0.1]), 0.8)
near = {c: neighbours(emb, c, 3) for c in {question[2] for question in solved.answers}}
baseline = np.mean(
    [next(w for w in near[c] if w not in (a, b)) == d for a, b, c, d, _ in solved.answers]
)
assert 0.015 < baseline < 0.06 and baseline < solved.accuracy
mixed = word2vec.train([corpus[i] for i in rng.permutation(len(corpus))], progress=False)
assert roughness(mixed) < roughness(emb) / 3 and mixed.epoch_losses[0] > emb.epoch_losses[0]
modern, dated = (
    np.mean([lean(emb, word) for word in words.split()])
    for words in ("internet nuclear solar global", "vessels treasury specie tariff")
)
assert modern > dated
