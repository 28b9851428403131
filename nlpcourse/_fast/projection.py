"""Flat maps of vectors that have many dimensions."""

import numpy as np


def pca(table: np.ndarray) -> np.ndarray:
    table = table - table.mean(axis=0)
    axes = np.linalg.svd(table, full_matrices=False).Vh[:2]
    # An axis may point either way. Fix the choice, so that every machine draws the same map.
    axes *= np.sign([[axis[np.abs(axis).argmax()]] for axis in axes])
    points = np.zeros((len(table), 2))
    points[:, : len(axes)] = table @ axes.T
    return points


def tsne(table: np.ndarray, seed: int) -> np.ndarray:
    points = pca(table)
    if len(table) < 4 or not points.any():
        return points

    from sklearn.manifold import TSNE

    start = points / points[:, 0].std() * 1e-4
    perplexity = min(30, (len(table) - 1) / 3)
    rate = max(len(table) / 12, 2)  # the default, 50 or more, scatters a short list of words
    tsne = TSNE(
        perplexity=perplexity, learning_rate=rate, init=start, max_iter=500, random_state=seed
    )
    return tsne.fit_transform(table).astype(float)
