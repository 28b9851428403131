import random
from collections import Counter
from itertools import permutations

import numpy as np
import pytest
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import roc_auc_score

from nlpcourse import links
from nlpcourse.concepts import Concept, Vocabulary
from nlpcourse.errors import CourseError
from nlpcourse.pubmed import Record
from nlpcourse.word2vec import Embeddings

MESH = Vocabulary(
    [
        Concept("D100", "Aspirin", ("acetylsalicylic acid",), ("D02.455",)),
        Concept("D200", "Gout", (), ("C05.550",)),
        Concept("D300", "Mania", (), ("F03.084",)),
        Concept("D400", "Lasers", (), ("E07.632",)),
        Concept("D500", "Lung Cancer", (), ("C04.588",)),
        Concept("EGFR", "EGFR", ("ErbB kinase",)),
    ]
)
EMB = Embeddings(["D100", "D200", "D300", "egfr"], [[3, 4], [0, 2], [-5, 0], [-1, 0]])


def skewed_links(seed):
    rng = random.Random(seed)
    diseases = rng.choices(range(60), weights=[1 / (i + 1) for i in range(60)], k=300)
    return {(f"drug{rng.randrange(80)}", f"ill{disease}"): 2000 for disease in diseases}


def test_labels_need_both_qualifiers_on_one_paper():
    use, therapy = ["therapeutic use"], ["blood", "drug therapy"]
    records = [
        Record("1", 1979, "", "", {"D100": use, "D400": use, "D200": therapy, "D300": therapy}),
        Record("2", 1977, "", "", {"D100": use, "D200": therapy, "D999": therapy}),
        Record("3", 1970, "", "", {"D100": ["adverse effects"], "D500": therapy}),
        Record("4", None, "", "", {"D100": use, "D200": therapy, "D500": ["surgery"]}),
    ]
    assert links.from_indexing(records, MESH) == {("D100", "D200"): 1977, ("D100", "D300"): 1979}


def test_labels_from_mentions():
    records = [
        Record("1", 2021, "EGFR in lung cancer.", "Not gout.", {}),
        Record("2", 2020, "Lung cancer and eGFR.", "", {}),
    ]
    found = links.from_mentions(records, MESH, {"EGFR"}, MESH.under("C04"))
    assert found == {("EGFR", "D500"): 2021}


def test_a_drug_is_on_one_side_in_every_set_of_links():
    one, other = skewed_links(1), skewed_links(2)
    learn, test = links.split_by_drug(one)
    assert {**learn, **test} == one and 0.25 < len(test) / len(one) < 0.55
    held_out = {drug for drug, _ in [*test, *links.split_by_drug(other)[1]]}
    assert held_out.isdisjoint(drug for drug, _ in learn)
    assert links.split_by_drug(one, seed=1)[1] != test


def test_split_by_year():
    dated = {("a", "x"): 2009, ("b", "x"): 2010, ("c", "x"): 2011}
    past, future = links.split_by_year(dated, 2010)
    assert (list(past.values()), list(future.values())) == ([2009, 2010], [2011])
    with pytest.raises(CourseError, match="after 2011. They run from 2009 to 2011"):
        links.split_by_year(dated, 2011)
    with pytest.raises(CourseError, match="needs a year"):
        links.split_by_year({("a", "x"): None}, 2011)


@pytest.mark.parametrize("seed", range(5))
def test_matched_negatives_have_the_same_drugs_and_diseases_and_are_no_links(seed):
    positives, others = skewed_links(seed), skewed_links(seed + 100)
    pairs, labels = links.matched_examples(positives, others, seed)
    kept = [pair for pair, label in zip(pairs, labels) if label]
    negatives = [pair for pair, label in zip(pairs, labels) if not label]
    assert len(set(pairs)) == len(pairs)
    assert set(kept) <= positives.keys() and len(kept) > 0.7 * len(positives)
    assert set(negatives).isdisjoint([*positives, *others])
    for side in (0, 1):
        assert Counter(pair[side] for pair in kept) == Counter(pair[side] for pair in negatives)
    assert links.matched_examples(list(positives)[::-1], others, seed).pairs == pairs


def test_popularity_beats_random_negatives_only():
    known = skewed_links(0)
    learn, test = links.split_by_drug(known)

    def auroc(examples):
        return roc_auc_score(examples.labels, links.popularity(examples.pairs, learn))

    unmatched = links.random_examples(test, [f"ill{i}" for i in range(60)], known)
    assert sum(pair in known for pair in unmatched.pairs) == len(test) == unmatched.labels.sum()
    assert auroc(unmatched) > 0.7
    assert auroc(links.matched_examples(test, known, draws=3)) == pytest.approx(0.5)


def test_links_that_cannot_be_crossed():
    with pytest.raises(CourseError, match="no negatives"):
        links.matched_examples([("a", "x"), ("b", "x")])


def test_features_by_hand():
    pairs = [("D100", "D200"), ("EGFR", "D300")]
    expected = [[0.6, -0.2, 0.4**0.5], [0, 0, 0]]
    np.testing.assert_allclose(links.features(pairs, EMB), expected, atol=1e-6)
    np.testing.assert_allclose(links.cosines(pairs, EMB), [0.8, 1], atol=1e-6)
    assert list(links.with_vectors(dict.fromkeys([*pairs, ("D100", "D500")]), EMB)) == pairs
    with pytest.raises(CourseError, match="replaced by their ids"):
        links.with_vectors({("D100", "D500"): None}, EMB)


def test_ranking_marks_known_links():
    ranking = links.rank(
        "aspirin", MESH.under(*links.DISEASES), EMB, MESH, known={("D100", "D300")}
    )
    assert ranking == [
        ("D200", "Gout", pytest.approx(0.8), False),
        ("D300", "Mania", pytest.approx(-0.6), True),
    ]
    with pytest.raises(CourseError, match="Lasers is too rare"):
        links.rank("lasers", ["D200"], EMB, MESH)


def test_a_forest_finds_planted_links_and_shuffled_vectors_do_not():
    rng = np.random.default_rng(0)
    drugs, diseases = [f"drug{i}" for i in range(200)], [f"ill{i}" for i in range(200)]
    topics = rng.normal(size=(10, 8))
    emb = Embeddings(drugs + diseases, np.tile(topics, (40, 1)) + rng.normal(0, 0.3, (400, 8)))
    known = {(drugs[i], diseases[(i + 10 * j) % 200]): None for i in range(200) for j in (0, 3, 7)}
    learn, test = (links.matched_examples(side, known) for side in links.split_by_drug(known))

    def fit(emb):
        forest = RandomForestClassifier(20, random_state=0)
        forest.fit(links.features(learn.pairs, emb), learn.labels)
        scores = forest.predict_proba(links.features(test.pairs, emb))[:, 1]
        return forest, roc_auc_score(test.labels, scores)

    forest, auroc = fit(emb)
    assert auroc > 0.85 and 0.4 < fit(links.shuffled(emb))[1] < 0.6
    names = Vocabulary(Concept(word, word) for word in emb)
    assert links.rank("drug3", diseases, emb, names, forest)[0].id.endswith("3")


@pytest.mark.parametrize(
    "table",
    [
        "EGFR,D500,2004\nD100,D200,1990\nEGFR,D500,2010\n",
        "ErbB kinase\tlung cancer\t2004\nacetylsalicylic acid\tGOUT\t1990.0\n",
        "Trials\n\nStart date;Phase;Cancer;Kinase\n2004-05-01;2;D500;egfr\n1/2/1990;3;gout;D100\n",
        "drug,target,disease,year\nEGFR,D400,D500,2004\nD100,EGFR,D200,1990\n",
        "download date,drug,disease,year\n2024-01-01,EGFR,D500,2004\n2024-01-01,D100,D200,1990\n",
        "Download year,Drug,Disease,Start year\n2024,EGFR,D500,2004\n2024,D100,D200,1990",
        "Date:,2024-01-01\n,Disease,Target,Year\n0,D500,EGFR,2004\n1,D200,D100,1990\n",
        "source,target,date\nEGFR,D500,2004\nD100,D200,1990\n",
        "drugId,drugName,diseaseName,year\nEGFR,,D500,2004\nD100,aspirin,gout,1990\n",
        "gene_symbol,mesh_id,year\nEGFR,D500,2004\nD100,D200,1990\n",
    ],
)
def test_tables_of_links(tmp_path, table):
    (tmp_path / "links.csv").write_text(table)
    expected = {("EGFR", "D500"): 2004, ("D100", "D200"): 1990}
    assert links.read_table(tmp_path / "links.csv", MESH) == expected


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("drug,disease\n", "holds no links"),
        ("drug,kinase,disease\nD100,EGFR,D200\n", "drug could be 'drug' or 'kinase'"),
        ("drug,disease,download date\nD100,D200,2024\n", "year could be 'download date'"),
        ("drug,disease,start year,approval year\nD100,D200,1990,1999\n", "year could be"),
        ("drug,enzyme,illness\nD100,EGFR,D200\n", "which column holds the disease"),
        ("drug,disease\nasprin,gout\n", "Did you mean 'Aspirin'"),
        ("drug,disease\naspirin,\n", "needs two concepts"),
        ("drug,disease,year\naspirin,gout,04\n", "'04' is not a year"),
    ],
)
def test_faulty_tables_of_links(tmp_path, table, message):
    (tmp_path / "links.csv").write_text(table)
    with pytest.raises(CourseError, match=message):
        links.read_table(tmp_path / "links.csv", MESH)


def test_a_column_of_other_numbers_is_not_the_year(tmp_path):
    (tmp_path / "links.csv").write_text("drug,disease,patients\naspirin,gout,2000\n")
    assert links.read_table(tmp_path / "links.csv", MESH) == {("D100", "D200"): None}


def test_the_order_of_the_columns_never_matters(tmp_path):
    columns = {"drug": "D100", "target": "EGFR", "disease": "gout", "year": "1990", "date": "2024"}
    for order in permutations(columns):
        (tmp_path / "links.csv").write_text(
            f"{','.join(order)}\n{','.join(map(columns.get, order))}"
        )
        assert links.read_table(tmp_path / "links.csv", MESH) == {("D100", "D200"): 1990}
