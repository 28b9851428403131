"""The normaliser of a softmax."""

import numpy as np


def log_partition(scores: np.ndarray) -> np.ndarray:
    """log Σ exp(score) along the last axis, which stays as an axis of length 1."""
    top = scores.max(axis=-1, keepdims=True)  # exp then sees nothing above 0
    return top + np.log(np.exp(scores - top).sum(axis=-1, keepdims=True))
