"""Counts the false alarms and the hits of the search for copying, and times it.

python benchmarks/copying_quality.py [--check-answers]
"""

import argparse
import ast
import itertools
import json
import random
import re
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from autograder.bank import read_bank, solutions
from autograder.course import Course
from autograder.homework import Homework
from autograder.judging.grader import Grader, Work
from autograder.results.copying import write_copying

HERE = Path(__file__).resolve().parent
REPOSITORY = Course(HERE.parent)


def right_answers(name: str) -> dict[str, str]:
    answers = read_bank(REPOSITORY.bank(name)).right_answers
    if name == "bpe":
        parts = re.split(r"^=== (.*)\n", (HERE / "bpe_answers.txt").read_text(), flags=re.M)
        answers |= dict(zip(parts[1::2], parts[2::2]))
    return answers


def master_answers(homework: Homework) -> str:
    cells = [cell for cell in homework.sheets[0].master.cells if cell.is_answer and cell.is_code]
    return ast.unparse(ast.parse("\n".join(cell.source for cell in cells)))


def by_cell(homework: Homework, source: str) -> dict[str, str]:
    """Each function in its own answer cell, with the helpers and imports that stand above it."""
    cells, start, lines = {}, 0, source.splitlines()
    for node in ast.parse(source).body:
        if getattr(node, "name", "") in homework.sheets[0].tested_names:
            cells[node.name], start = "\n".join(lines[start : node.end_lineno]), node.end_lineno
    return cells


def notebook(homework: Homework, cells: dict[str, str]) -> bytes:
    copy = json.loads(homework.notebooks[homework.name][1])
    for cell in copy["cells"]:
        name = cell["metadata"].get("nbgrader", {}).get("grade_id")
        cell["source"] = cells.get(name, cell["source"])
    return json.dumps(copy).encode()


def listed(homework: Homework, works: dict[str, dict[str, str]]) -> tuple[dict, float]:
    """(what write_copying says, the CPU seconds that it took)"""
    with tempfile.TemporaryDirectory() as folder:
        files = {name: Path(folder, f"{number}.ipynb") for number, name in enumerate(works)}
        for name, cells in works.items():
            files[name].write_bytes(notebook(homework, cells))
        handed_in = {name: {homework.name: path} for name, path in files.items()}
        start = time.process_time()
        return write_copying(Path(folder), homework, handed_in), time.process_time() - start


def blocks(tree: ast.AST) -> list[list[ast.stmt]]:
    kinds = ast.FunctionDef | ast.For | ast.While
    return [node.body for node in ast.walk(tree) if isinstance(node, kinds)]


def renamed(source: str, rng: random.Random) -> str:
    tree = ast.parse(source)
    nodes = list(ast.walk(tree))
    own = {node.arg for node in nodes if isinstance(node, ast.arg)}
    own |= {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    new = {name: f"v{rng.randrange(10**6)}" for name in sorted(own)}
    for node in nodes:
        if isinstance(node, ast.arg | ast.Name):
            field = "arg" if isinstance(node, ast.arg) else "id"
            setattr(node, field, new.get(getattr(node, field), getattr(node, field)))
    return ast.unparse(tree)


def reformatted(source: str, _: random.Random) -> str:
    return ast.unparse(ast.parse(source)).replace("    ", "\t").replace("\n", "\n\n")


def commented(source: str, rng: random.Random) -> str:
    lines = ast.unparse(ast.parse(source)).splitlines()
    return "\n".join(f"# step {rng.randrange(99)}\n{line}" for line in lines)


def reordered(source: str, _: random.Random) -> str:
    """Swaps neighbouring statements that share no name."""
    tree = ast.parse(source)
    for body in blocks(tree):
        for at in range(len(body) - 1):
            pair = body[at : at + 2]
            names = [{n.id for n in ast.walk(s) if isinstance(n, ast.Name)} for s in pair]
            if all(isinstance(s, ast.Assign | ast.Expr) for s in pair) and not names[0] & names[1]:
                body[at : at + 2] = pair[::-1]
    return ast.unparse(tree)


def padded(lines: int) -> Callable[[str, random.Random], str]:
    def pad(source: str, rng: random.Random) -> str:
        tree = ast.parse(source)
        for node in tree.body:
            for _ in range(lines * isinstance(node, ast.FunctionDef)):
                node.body.insert(0, ast.parse(f"unused = {rng.randrange(10**6)}").body[0])
        return ast.unparse(tree)

    return pad


FOUR = [renamed, reordered, reformatted, commented]
DISGUISES = {
    **{each.__name__: [each] for each in FOUR},
    "all four": FOUR,
    "all four, and 1 idle line a function": [padded(1), *FOUR],
    "all four, and 5 idle lines a function": [padded(5), *FOUR],
}


def disguised(cells: dict[str, str], steps: list, rng: random.Random) -> dict[str, str]:
    for step in steps:
        cells = {name: step(source, rng) for name, source in cells.items()}
    return cells


def false_alarms(homework: Homework, works: dict[str, dict[str, str]]) -> None:
    alone = [
        pair
        for pair in itertools.combinations(works, 2)
        if listed(homework, {name: works[name] for name in pair})[0]
    ]
    print(
        f"{homework.name}: {len(works)} right answers and the solution. As one class, listed: "
        f"{listed(homework, works)[0]}. As classes of two: {len(alone)} of "
        f"{len(works) * (len(works) - 1) // 2} {alone}"
    )


def hits(homework: Homework, works: dict[str, dict[str, str]], rng: random.Random) -> None:
    originals = works | {"the solution": by_cell(homework, master_answers(homework))}

    def is_found(name: str, copy: dict[str, str], rest: dict[str, dict[str, str]]) -> bool:
        return name in " ".join(listed(homework, rest | {"copy": copy})[0].get("copy", []))

    for title, steps in DISGUISES.items():
        found = [is_found(n, disguised(c, steps, rng), works) for n, c in originals.items()]
        print(f"  {title}: {sum(found)} of {len(found)}")
    for tasks in (7, 5, 3):
        found = []
        for name, cells in originals.items():
            copier = rng.choice([other for other in works if other != name])
            taken = {task: cells[task] for task in rng.sample(sorted(cells), tasks)}
            rest = {other: work for other, work in works.items() if other != copier}
            found.append(is_found(name, works[copier] | disguised(taken, FOUR, rng), rest))
        print(f"  all four, {tasks} functions of 10 copied: {sum(found)} of {len(found)}")


def large_classes(homework: Homework, works: dict[str, dict[str, str]], rng: random.Random) -> None:
    """Each student takes each function from a style at random, so many share some by chance."""
    styles = list(works.values())
    for size in (1, 200, 2000):
        mixed = {
            f"student {number}": {
                task: renamed(rng.choice(styles)[task], rng) for task in styles[0]
            }
            for number in range(size)
        }
        said, seconds = listed(homework, mixed)
        print(f"  {size} students of mixed styles: {seconds:.2f} s of CPU, {len(said)} listed")
        if size == 200:
            ring = {f"ring {n}": disguised(styles[0], [padded(1), *FOUR], rng) for n in range(30)}
            found = ring.keys() & listed(homework, mixed | ring)[0].keys()
            print(f"  30 more who disguise one work: {len(found)} listed")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check-answers", action="store_true", help="grade the right answers")
    is_checking, rng = parser.parse_args().check_answers, random.Random(0)
    for homework in REPOSITORY.homeworks():
        answers = right_answers(homework.name)
        if is_checking:
            grader = Grader(homework, "benchmark", None)
            for style, source in answers.items():
                verdict = grader(Work.of(solutions(homework, source))).verdict
                print(f"{homework.name}, {style}: {verdict.total:g}", *verdict.messages.values())
            continue
        works = {style: by_cell(homework, source) for style, source in answers.items()}
        false_alarms(homework, works)
        if homework.name == "bpe":
            hits(homework, works, rng)
            large_classes(homework, works, rng)


if __name__ == "__main__":
    main()
