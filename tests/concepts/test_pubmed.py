import gzip

import pytest

from nlpcourse import pubmed
from nlpcourse.errors import CourseError
from nlpcourse.pubmed import Record

XML = b"""<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE PubmedArticleSet SYSTEM "pubmed.dtd">
<PubmedArticleSet>
<PubmedArticle><MedlineCitation><PMID Version="1">1</PMID>
  <DateCompleted><Year>2003</Year></DateCompleted>
  <Article>
    <Journal><JournalIssue><PubDate><Year>2001</Year><Month>05</Month></PubDate></JournalIssue>
    </Journal>
    <ArticleTitle>Toads and <i>Bufo</i> gout.</ArticleTitle>
    <Abstract>
      <AbstractText Label="AIM">We gave CO<sub>2</sub> &amp;
        &#x3b2;-tea.</AbstractText>
      <AbstractText Label="METHODS"/>
      <AbstractText Label="RESULTS"><b>None</b> hopped.</AbstractText>
      <CopyrightInformation>Not part of it</CopyrightInformation>
    </Abstract>
  </Article>
  <OtherAbstract><AbstractText>Aucun</AbstractText></OtherAbstract>
  <CommentsCorrectionsList><CommentsCorrections><PMID>9</PMID></CommentsCorrections>
  </CommentsCorrectionsList>
  <MeshHeadingList>
    <MeshHeading><DescriptorName UI="D1">Gout</DescriptorName>
      <QualifierName UI="Q000188">drug therapy</QualifierName></MeshHeading>
    <MeshHeading><DescriptorName UI="D2">Toads</DescriptorName></MeshHeading>
  </MeshHeadingList>
</MedlineCitation></PubmedArticle>
<PubmedArticle><MedlineCitation><PMID>2</PMID><Article>
  <Journal><JournalIssue><PubDate><MedlineDate>1978 Dec-1979 Jan</MedlineDate></PubDate>
  </JournalIssue></Journal><ArticleTitle>A letter.</ArticleTitle>
</Article></MedlineCitation></PubmedArticle>
<PubmedBookArticle><BookDocument><PMID>3</PMID><Book><BookTitle>Toads</BookTitle></Book>
  <Abstract><AbstractText>A book.</AbstractText></Abstract>
</BookDocument></PubmedBookArticle>
<DeleteCitation><PMID>4</PMID></DeleteCitation>
</PubmedArticleSet>"""

RECORDS = [
    Record(
        "1",
        2001,
        "Toads and Bufo gout.",
        "We gave CO2 & β-tea. None hopped.",
        {"D1": ["drug therapy"], "D2": []},
    ),
    Record("2", 1978, "A letter.", "", {}),
    Record("3", None, "Toads", "A book.", {}),
]


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_records_gzipped_or_not_whatever_the_name(tmp_path, pack):
    (tmp_path / "a.xml").write_bytes(pack(XML))
    assert list(pubmed.read(tmp_path / "a.xml")) == RECORDS


def test_a_folder_is_read_in_order_and_a_revision_wins(tmp_path):
    (tmp_path / "n1.xml.gz").write_bytes(gzip.compress(XML))
    (tmp_path / "n1.xml.gz.md5").write_text("not XML")
    (tmp_path / "n2.xml").write_bytes(XML.replace(b"A letter.", b"Revised."))
    papers = pubmed.newest(pubmed.read(tmp_path))
    assert [paper.text for paper in papers[1:]] == ["Revised.", "Toads A book."]


def test_records_stream_out_before_a_cut_is_reported(tmp_path):
    (tmp_path / "a.xml").write_bytes(XML[:-200])
    records = pubmed.read(tmp_path / "a.xml")
    assert next(records) == RECORDS[0]
    with pytest.raises(CourseError, match=r"a\.xml is cut short"):
        list(records)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (gzip.compress(XML)[:-40], "cut short"),
        (b"", "not XML"),
        (b"PMID- 1\nTI  - Toads", "not XML"),
        (b"<html><body>404</body></html>", "holds <html>"),
    ],
    ids=["cut gzip", "empty", "MEDLINE text", "web page"],
)
def test_other_files_are_refused(tmp_path, content, message):
    (tmp_path / "a.xml").write_bytes(content)
    with pytest.raises(CourseError, match=message):
        list(pubmed.read(tmp_path / "a.xml"))


def test_a_wrong_path_is_reported_at_once(tmp_path):
    with pytest.raises(CourseError, match="no file or folder"):
        pubmed.read(tmp_path / "nowhere")
    with pytest.raises(CourseError, match="holds no .xml"):
        pubmed.read(tmp_path)


def articles(*pmids, inside="", deleted=()):
    papers = "".join(
        f"<PubmedArticle><MedlineCitation><PMID>{pmid}</PMID>{inside}</MedlineCitation>"
        "</PubmedArticle>\n"
        for pmid in pmids
    )
    gone = "".join(f'<PMID Version="1">{pmid}</PMID>\n' for pmid in deleted)
    return f"<PubmedArticleSet>{papers}<DeleteCitation>{gone}</DeleteCitation></PubmedArticleSet>"


def test_another_abstract_stands_in_and_english_comes_first(tmp_path):
    other = '<OtherAbstract Language="{}"><AbstractText>{}</AbstractText></OtherAbstract>'.format
    (tmp_path / "a.xml").write_text(articles(1, inside=other("fre", "Oui") + other("eng", "Yes")))
    (tmp_path / "b.xml").write_text(articles(2, inside=other("fre", "Oui")))
    assert [record.abstract for record in pubmed.read(tmp_path)] == ["Yes", "Oui"]


def test_a_withdrawn_paper_is_left_out_unless_it_comes_back(tmp_path):
    (tmp_path / "n1.xml").write_text(articles(1, 2, 3))
    (tmp_path / "n2.xml.gz").write_bytes(gzip.compress(articles(4, 5, deleted=[1, 2, 5]).encode()))
    (tmp_path / "n3.xml").write_text(articles(2))
    for given in tmp_path, sorted(tmp_path.iterdir()):
        assert [record.pmid for record in pubmed.read(given)] == ["3", "4", "2"]
