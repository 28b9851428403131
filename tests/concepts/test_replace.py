import random
import re

import pytest

from nlpcourse.concepts import Concept, Mention, Vocabulary, vocabulary
from nlpcourse.errors import CourseError

VOCABULARY = Vocabulary(
    [
        Concept(
            "D002289", "Carcinoma, Non-Small-Cell Lung", ("Non-Small-Cell Lung Carcinoma", "NSCLC")
        ),
        Concept("D055752", "Small Cell Lung Carcinoma"),
        Concept("LUNG", "Lung"),
        Concept("LC", "Lung Cancer"),
        Concept("LEUK", "Acute Lymphoblastic Leukemia", ("ALL", "childhood ALL")),
        Concept("K1", "MET"),
        Concept("K2", "EGFR"),
        Concept("K3", "AT1", ("AKT1",)),
        Concept("IL6", "Interleukin-6", ("IL-6",)),
        Concept("TNF", "TNF-alpha"),
        Concept("SJ", "Sjogren's Syndrome"),
        Concept("PA", "Poly(A)", ("(+)-Catechin",)),
        Concept("PETS", "Pets", ("Pet",)),
        Concept("ASA", "ASPIRIN", ("LOSS OF SMELL AT NIGHT",)),
    ]
)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("non-small-cell lung carcinoma", "D002289"),
        ("In Non\u2011small  cell\u00a0LUNG carcinoma (NSCLC).", "In D002289 (D002289)."),
        ("small\u2013cell lung carcinoma, nsclc", "D055752, D002289"),
        ("small cell lung biopsy", "small cell LUNG biopsy"),
        ("lung cancer; lung, cancer; lung. Cancer", "LC; LUNG, cancer; LUNG. Cancer"),
        ("lungs, lung2, lung_x, a lung-like", "LUNG, lung2, lung_x, a LUNG-like"),
        ("All patients met all MET and ALL criteria", "All patients met all K1 and LEUK criteria"),
        ("in childhood all had Childhood ALL", "in childhood all had LEUK"),
        ("eGFR, EGFR", "eGFR, K2"),
        ("at 1 year, AT1, Akt1, AKT 1", "at 1 year, K3, K3, K3"),
        ("il6 IL 6 IL-6R IL-60", "IL6 IL6 IL-6R IL-60"),
        ("TNF-α, TNFα, tnf alpha", "TNF, TNF, TNF"),
        ("Sjögren’s syndrome, Sjo\u0308gren's syndrome", "SJ, SJ"),
        ("poly(A) and (+)-catechin, poly(A)s", "PA and PA, poly(A)s"),
        ("a PET scan of a pet", "a PET scan of a PETS"),
        ("aspirin, loss of smell at night", "ASA, ASA"),
        ("non-lung cancer, a canon lung", "non-lung cancer, a canon LUNG"),
        ("lung\ncancer, lung\r\n  cancer", "LC, LC"),
        ("the lung\nCancer is, lung\n\ncancer", "the LUNG\nCancer is, LUNG\n\ncancer"),
        ("İ ß 😀lung😀 \ud800 \t\x00 ", "İ ß 😀LUNG😀 \ud800 \t\x00 "),
        ("", ""),
    ],
)
def test_replacement(text, expected):
    assert VOCABULARY.replace(text) == expected


def test_mentions_give_spans_ids_and_names():
    assert VOCABULARY.mentions("😀 IL6 in NSCLC") == [
        Mention(2, 5, "IL6", "IL6", "Interleukin-6"),
        Mention(9, 14, "NSCLC", "D002289", "Carcinoma, Non-Small-Cell Lung"),
    ]


@pytest.mark.parametrize("order", [1, -1])
def test_a_shared_synonym_goes_to_the_concept_it_names_or_to_none(order):
    entries = [
        Concept("A", "Cold", ("cold sore throat",)),
        Concept("B", "Coryza", ("cold", "cold sore throat")),
    ]
    shared = Vocabulary(entries[::order])
    assert shared.replace("a cold, a cold sore throat") == "a A, a cold sore throat"
    assert sorted(shared.meanings("cold sore throat")) == ["A", "B"]
    with pytest.raises(CourseError, match="Give the id"):
        shared.find("cold sore throat")


def test_find_takes_what_a_person_types():
    assert VOCABULARY.find(" egfr ").id == "K2"
    assert VOCABULARY.find("d002289").id == "D002289"
    with pytest.raises(CourseError, match="Did you mean 'Lung Cancer'"):
        VOCABULARY.find("lung cancr")


def test_bad_input_is_named():
    with pytest.raises(CourseError, match="one string, not a list"):
        VOCABULARY.replace(["lung"])
    with pytest.raises(CourseError, match="as a list"):
        Vocabulary([Concept("A", "lung", "pulmo")])
    with pytest.raises(CourseError, match="10,000 characters"):
        Vocabulary([Concept("A", "x" * 10_001)]).replace("x")
    assert Vocabulary([]).replace("lung") == "lung"


def test_agrees_with_one_big_regular_expression(either_kernel, monkeypatch):
    monkeypatch.setattr(vocabulary, "BLOCK_LENGTH", 20)
    rng = random.Random(0)
    words = ["cell", "cello", "lung", "small", "lungcell"]
    for _ in range(150):
        names = {tuple(rng.choices(words, k=rng.randint(1, 4))) for _ in range(8)}
        ids = {name: f"ID{number}" for number, name in enumerate(sorted(names))}
        gaps = [" ", " ", " ", "-", "  ", ", ", "\n\n"]
        text = "".join(
            rng.choice([str.lower, str.upper, str.title])(rng.choice(words)) + rng.choice(gaps)
            for _ in range(60)
        )
        longest_first = "|".join("[ -]+".join(name) for name in sorted(names, key=len)[::-1])
        expected = re.sub(
            rf"(?i)\b(?:{longest_first})\b",
            lambda match, ids=ids: ids[tuple(re.split("[ -]+", match[0].lower()))],
            text,
        )
        concepts = Vocabulary(Concept(id, " ".join(name)) for name, id in ids.items())
        assert concepts.replace(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("penicillin, Penicillins, an antibody, reflexes", "P, P, an AB, R"),
        ("insulin, insulin receptors, insulin-receptor", "I, insulin receptors, insulin-receptor"),
        ("lead leads to therapeutic times", "PB leads to therapeutic times"),
        ("glass, glasses", "G1, G2"),
    ],
)
def test_singular_plural_and_a_name_inside_another_molecules(text, expected):
    entries = [("P", "Penicillins", "D02"), ("AB", "Antibodies", "D12"), ("R", "Reflex", "E01")]
    entries += [("I", "Insulin", "D06"), ("PB", "Lead", "D01"), ("T", "Therapeutics", "E02")]
    entries += [("TIME", "Time", "G01"), ("G1", "Glass", "J01"), ("G2", "Glasses", "E07")]
    names = Vocabulary(Concept(id, name, (), (tree,)) for id, name, tree in entries)
    assert names.replace(text) == expected
