"""Answers thousands of analogy questions at once."""

import numpy as np

_CELLS = 2**22  # cosines held at a time


def best_answers(vectors: np.ndarray, questions: np.ndarray) -> np.ndarray:
    """For each (a, b, c), the row of the unit vector nearest to b − a + c, other than these."""
    # w · (b − a + c) = w · b − w · a + w · c. A section reuses a few dozen words in hundreds of
    # questions, so each word is multiplied by the whole table once.
    best = []
    batch = max(1, _CELLS // len(vectors))
    for start in range(0, len(questions), 8 * batch):
        asked = questions[start : start + 8 * batch]
        distinct, places = np.unique(asked, return_inverse=True)
        cosines = vectors[distinct] @ vectors.T
        for question, (a, b, c) in zip(asked, places):
            scores = cosines[b] - cosines[a] + cosines[c]
            scores[question] = -np.inf
            best.append(scores.argmax())
    return np.array(best)
