import gzip

import pytest

from nlpcourse import concepts
from nlpcourse.concepts import Concept
from nlpcourse.errors import CourseError

MESH = """<?xml version="1.0"?>
<!DOCTYPE DescriptorRecordSet SYSTEM "descriptors.dtd">
<DescriptorRecordSet LanguageCode="eng"><DescriptorRecord DescriptorClass="1">
  <DescriptorUI>D001</DescriptorUI><DescriptorName><String>Gout</String></DescriptorName>
  <SeeRelatedList><SeeRelatedDescriptor><DescriptorReferredTo>
    <DescriptorUI>D999</DescriptorUI><DescriptorName><String>Toe</String></DescriptorName>
  </DescriptorReferredTo></SeeRelatedDescriptor></SeeRelatedList>
  <TreeNumberList><TreeNumber>C05.550</TreeNumber></TreeNumberList>
  <ConceptList><Concept><TermList>
    <Term><String>Gout</String></Term><Term><String>Podagra</String></Term>
  </TermList></Concept></ConceptList>
</DescriptorRecord></DescriptorRecordSet>"""

OBO = r"""format-version: 1.2

[Term]
id: X:1 ! a comment
name: gout {source="x"} ! another
synonym: "the \"rich\" disease!" EXACT [X:2]
synonym: "arthritis" BROAD []
is_obsolete: false

[Term]
id: X:2
name: vapours
is_obsolete: true

[Typedef]
id: part_of
name: part of
"""


def read(tmp_path, name, content):
    path = tmp_path / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return list(concepts.read(path).values())


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_mesh_xml(tmp_path, pack):
    [gout] = read(tmp_path, "desc2025", pack(MESH.encode()))
    assert gout == Concept("D001", "Gout", ("Podagra",), ("C05.550",))
    assert gout.is_under("D", "C05") and not gout.is_under("C04")


@pytest.mark.parametrize("name", ["terms.obo", "terms.txt"])
def test_obo_keeps_live_terms_and_exact_synonyms(tmp_path, name):
    assert read(tmp_path, name, OBO) == [Concept("X:1", "gout", ('the "rich" disease!',))]


@pytest.mark.parametrize(
    "table",
    [
        "A1\tGout, Acute\tpodagra|gouty toe\nB2\tFlu\n",
        'id,name,synonyms\r\nA1,"Gout, Acute",podagra | gouty toe\r\n\r\nB2,Flu,\r\n',
        "My terms;;\nSynonyms;Concept ID;Name\npodagra|gouty toe;A1;Gout, Acute\n;B2;Flu\n",
        "ID\tName\nA1\tGout, Acute\nA1\tpodagra\nB2\tFlu\nA1\tgouty toe\n",
        "id\tname\tsynonym 1\tsynonym 2\nA1\tGout, Acute\tpodagra\tgouty toe\nB2\tFlu\n",
        "id\tname\tsynonyms\t\t\nA1\tGout, Acute\tpodagra\t\tgouty toe\nB2\tFlu\n",
        "A1\tGout, Acute\tpodagra\tgouty toe\nB2\tFlu\n",
        'id,name,synonyms\nA1,"Gout, Acute",podagra; gouty toe\nB2,Flu,\n',
        ',ID,Name,Parent name,Other names,Alias2\n0,A1,"Gout, Acute",x,podagra,gouty toe\n1,B2,Flu',
        "accession\tdisease\taliases\nA1\tGout, Acute\tpodagra|gouty toe\nB2\tFlu\n",
        "A1\tGout, Acute\tpodagra|gouty toe\nB2\tFlu\n".encode("utf-16"),
    ],
)
def test_tables_as_people_save_them(tmp_path, table):
    expected = [Concept("A1", "Gout, Acute", ("podagra", "gouty toe")), Concept("B2", "Flu")]
    assert read(tmp_path, "terms.csv", table) == expected


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.xml", MESH[:400], "cut short"),
        ("a.xml.gz", gzip.compress(MESH.encode())[:150], "cut short"),
        ("a.xml", "<PubmedArticleSet/>", "<DescriptorRecordSet> was expected"),
        ("a.obo", "[Term]\nname: gout\n", "line 1 has no id"),
        ("a.obo", '[Term]\nid: X:1\nname: gout\nsynonym: "poda', "double quotes"),
        ("a.csv", "", "no concepts"),
        ("a.csv", "id,name\n", "no concepts"),
        ("a.csv", "id,name\nA1,gout\nB2\n", "B2.* has no name"),
        ("a.csv", "id,name\n,gout\n", "has no id"),
        ("a.csv", 'id,name,synonyms\nA1,aspirin,"Aspro, Ecotrin"\n', "one synonym or several"),
        ("a.csv", "id,drug name,class name\nA1,aspirin,NSAID\n", "'drug name' or 'class name'"),
        ("a.csv", "acute gout,A1\n", "space in its id"),
        ("a.csv", "id,name,synonyms\nA1,Gout, Acute,podagra\n", "more cells than the header"),
        ("a.csv", 'id,name\nA1,"gout\nB2,flu\n', "quot"),
        ("a.csv", 'id,name,synonyms\nA1,gout,"podagra\nB2,flu,grippe\n', "quot"),
    ],
    ids=lambda value: value[:12] if isinstance(value, str) else "bytes",
)
def test_a_faulty_file_gets_a_message_that_names_the_fault(tmp_path, name, content, message):
    with pytest.raises(CourseError, match=message):
        read(tmp_path, name, content)


def test_a_missing_file(tmp_path):
    with pytest.raises(CourseError, match="nowhere.tsv"):
        concepts.read(tmp_path / "nowhere.tsv")


def test_a_semicolon_in_brackets_belongs_to_the_name(tmp_path):
    [cml] = read(tmp_path, "a.tsv", "C1\tCML\tt(9;22) leukemia; Ph leukemia\tC04.557|C15\n")
    assert cml == Concept("C1", "CML", ("t(9;22) leukemia", "Ph leukemia"), ("C04.557", "C15"))
