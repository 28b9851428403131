"""The course's vocabulary: MeSH, everyday names for its diseases, and the human kinases."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from nlpcourse.data import cache, sources
from nlpcourse.data.download import fetch

if TYPE_CHECKING:
    from nlpcourse.concepts import Vocabulary

# A one-word synonym must look like a disease, for the ontologies also list "sterile" and "wound".
DISEASE_WORD = re.compile(r"([A-Z]|ia|oea|oma|osis|itis|pathy|tumour|diabetes)$")
EVERYDAY_NAMES = Path(__file__).with_name("everyday_names.tsv")


def mesh_path() -> Path:
    """MeSH as a table with no header: id, name, synonyms, tree numbers."""
    return fetch(sources.MESH)


def kinases() -> dict[str, str]:
    """{id: gene symbol} for the human protein kinases, such as {"KINASE:EGFR": "EGFR"}."""
    rows = fetch(sources.KINASES).read_text("utf-8").splitlines()[1:]
    return {f"KINASE:{symbol}": symbol for symbol in sorted(row.split("\t")[1] for row in rows)}


def mesh(*, aliases: bool = True, with_kinases: bool = True) -> "Vocabulary":
    """All of MeSH, by default with `disease_aliases()`, `kinases()` and everyday names."""
    from nlpcourse.concepts import Concept, Vocabulary, read

    headings = read(mesh_path())
    entries = list(headings.values())
    if aliases:
        entries += (Concept(id, names[0], (*names,)) for id, names in disease_aliases().items())
    if with_kinases:
        entries += (Concept(id, symbol) for id, symbol in kinases().items())
    for concept in read(EVERYDAY_NAMES).values():
        if with_kinases if concept.id.startswith("KINASE:") else aliases:
            entries.append(concept)
    return Vocabulary(entries)


def disease_aliases() -> dict[str, list[str]]:
    """{MeSH id: names that the table lacks}, such as "breast cancer" and "NSCLC"."""
    return json.loads(cache.derived("disease-aliases.json", _write_aliases).read_bytes())


def _write_aliases(path: Path) -> None:
    from nlpcourse.concepts import read, spelling

    headings = read(mesh_path())
    claims: dict[str, list[tuple[int, str, str]]] = {}
    for rank, id, name in _ontology_names(headings.under("C", "F03")):
        # Short names are mostly abbreviations with other meanings too: CA, MS, PSS.
        if len(name) > 4 and not spelling.is_abbreviation(name) and not headings.meanings(name):
            claims.setdefault(spelling.key(name), []).append((rank, id, name))
    aliases: dict[str, list[str]] = {}
    for rivals in claims.values():
        best_rank, best_id, name = min(rivals)
        if all(id == best_id for rank, id, _ in rivals if rank == best_rank):
            aliases.setdefault(best_id, []).append(name)
    path.write_text(json.dumps(aliases), "utf-8")


def _ontology_names(diseases: "Vocabulary") -> Iterator[tuple[int, str, str]]:
    """(rank, MeSH id, name) from two disease ontologies. A lower rank is surer."""
    for source in (sources.DISEASE_ONTOLOGY, sources.MONDO):
        for term in json.loads(fetch(source).read_bytes()):
            names = [term["name"], *term.get("synonyms", ())]
            ids = {xref["id"] for xref in term.get("xrefs", ()) if xref["namespace"] == "MESH"}
            rank = 0 if ids else 1
            # "lung cancer" points to no MeSH id, but its synonym "lung neoplasm" is a MeSH name.
            ids = ids or {id for name in names if " " in name for id in diseases.meanings(name)}
            if len(ids) == 1 and (id := ids.pop()) in diseases:
                yield rank, id, names[0]
                for name in names[1:]:
                    if not name.isalpha() or DISEASE_WORD.search(name):
                        yield rank + 2, id, name
