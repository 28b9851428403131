# Training on several threads is not repeatable, so each bound on the vectors leaves a wide margin.

# Sections 1 and 2
assert [mesh.find(s).id for s in spellings[:4]] == ["D002289"] * 3 + ["D055752"]
assert all(mesh.find(phrase).id == id for phrase, id in ids.items())
assert replace(sentence) == "D002289 spread to the other D008168"
marked = {m.text: m.name for m in mesh.mentions(ConceptMarker(vocabulary=mesh).text)}
assert {"MET", "EGFR"} <= set(marked) and not {"met", "eGFR"} & set(marked)
assert marked["lead"] == "Lead"

# Section 3
assert round(len(papers), -3) == 33_000 and len(kinases) == 539
for phrase, field in [
    ("multiple sclerosis", "Nervous System Diseases"),
    ("growth hormone", "Prolactin"),
    ("NSCLC", "Melanoma"),
]:
    assert emb.similarity(mesh.find(phrase).id, mesh.find(field).id) > 0.55
assert "sclerosis" not in neighbours(plain, "multiple")
assert min(plain.similarity("egfr", "kras"), plain.similarity("egfr", "ckd")) > 0.4
assert emb.similarity("KINASE:EGFR", "kras") > emb.similarity("KINASE:EGFR", "ckd") + 0.3
assert emb.similarity("egfr", "ckd") > emb.similarity("egfr", "kras") + 0.3

# Section 4
assert [*map(mesh.label, *links.from_indexing([example], mesh))] == [
    "Propranolol",
    "Cerebellar Ataxia",
]
assert np.mean([year < 1980 for year in known.values()]) > 0.95

# Sections 5 and 6
assert best_first[0][0] == "x1 ≤ 5" and np.isclose(best_first[0][1], 0.2)
assert (tree.tree_.feature[:2].tolist(), tree.tree_.threshold[0]) == ([0, 1], 5)
assert set(votes) == {0, 1} and 0.2 < np.mean(votes) < 0.8
assert (precision[4], recall[4], false_positive_rate[4]) == (3 / 5, 3 / 4, 2 / 4)
assert auroc(toy_labels, toy_scores) == auroc(rare_labels, rare_scores) == 12 / 16
assert np.isclose(metrics.average_precision_score(toy_labels, toy_scores), (2.75 + 4 / 7) / 4)
assert np.isclose(rare_labels[rare_scores >= 0.5].mean(), 3 / 203)

# Section 7
assert not {drug for drug, _ in learn} & {drug for drug, _ in test.pairs}
assert 0.85 < auroc(easy.labels, popularity(easy.pairs)) < 0.9
assert np.isclose(auroc(test.labels, scores["popularity"]), 0.5)
assert np.isclose(
    auroc(test.labels, popularity(test.pairs) * scores["forest"]),  # many ties
    metrics.roc_auc_score(test.labels, popularity(test.pairs) * scores["forest"]),
)

# Section 8
means = {case: {name: np.mean(row[name]) for name in row} for case, row in results.items()}
ours = means["clean"]["forest"]
assert 0.75 < ours < 0.81, means
assert all(0.43 < row["shuffled vectors"] < 0.57 for row in means.values()), means
assert 0.7 < means["clean"]["cosine"] < ours, means
assert ours - 0.05 < means["strict"]["forest"] < ours, means
assert ours + 0.02 < means["leaky"]["forest"] < 0.88, means
assert means["clean, random negatives"]["popularity"] > means["clean, random negatives"]["forest"]
assert test.labels[np.argsort(-scores["forest"])[:100]].mean() > 0.75
assert links.study.TRAINING == SETTINGS
assert links.study.FOREST.items() <= forest.get_params().items()

# Section 9
assert times_right == {0: 1, 1: 6, 2: 12, 3: 8}
reach = np.ptp(intervals["forest"]) / 2
assert 0.03 < reach < 0.06 and reach > np.std(results["clean"]["forest"], ddof=1)
assert intervals["forest"][0] > intervals["shuffled vectors"][1] + 0.05
assert mesh.find("Ampicillin").id in {drug for drug, _ in held_out}
assert mesh.find("propranolol").id in {drug for drug, _ in learn}

# Section 10
for id, word in zip(famous, ["L858R", "V600E", mesh.find("trastuzumab").id]):
    assert word in dict(emb.most_similar(id, 30)), id
assert mistaken >= len(texts) / 4
assert at_least[5] == 28 and at_least[1] < 539 / 2
assert 0.2 < testable[0] / testable[-1] < 0.3
assert value[:2].mean() < value[2:].mean(), value
assert 0.45 < on_half["kinases and cancers"][1] < 0.66 < on_half["drugs and diseases"][1], on_half

# Section 11
assert auroc(later.labels, later_scores) > 0.62
assert sum(paper.year <= 1978 for paper in papers if paper.year) < len(papers) / 3

# Exercises
assert np.isclose(auroc(np.array([1, 0, 1, 0, 0]), -np.arange(5)), 5 / 6)
assert np.isclose(metrics.average_precision_score([1, 0, 1, 0, 0], -np.arange(5)), 5 / 6)
assert np.isclose(questions["x2 ≤ 4"], 1 / 3)
assert np.isclose(features[-1] ** 2, 2 - 2 * word2vec.cosine(v_drug, v_disease), atol=1e-5)
seen = links.matched_examples(learn, known)
for name in ("forest", "shuffled vectors"):
    assert auroc(seen.labels, by_seed[0][name](seen.pairs)) > 0.97
alone = score(forest, easy.pairs, emb), popularity(easy.pairs)
combined = auroc(easy.labels, alone[0] * (alone[1] + 1))
assert max(auroc(easy.labels, each) for each in alone) < combined < 0.95
