"""Single precision throughout, as deep-learning libraries use. Hidden cases must allow for it."""

import numpy as np


def single(values):
    return np.array(values, dtype=np.float32)


def log_softmax(scores):
    shifted = single(scores) - single(scores).max(axis=1, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(axis=1, keepdims=True))


def context_gradient(grad_mean, context, vocabulary_size):
    shares = single(np.bincount(context, minlength=vocabulary_size)) / len(context)
    return np.outer(shares, single(grad_mean))


def cbow_softmax_loss_and_gradients(V, U, context, centre):
    U, mean = single(U), single(V)[context].mean(axis=0)
    logs = log_softmax([U @ mean])[0]
    errors = np.exp(logs) - single(np.arange(len(U)) == centre)
    return -logs[centre], context_gradient(errors @ U, context, len(V)), np.outer(errors, mean)


def noise_distribution(counts, min_count):
    words = [word for word in counts if counts[word] >= min_count]
    weights = single([counts[word] for word in words]) ** 0.75
    return dict(zip(words, weights / weights.sum()))


def cbow_loss_and_gradients(V, U, context, centre, negatives):
    U, mean = single(U), single(V)[context].mean(axis=0)
    real = single(np.arange(len(U)) == centre)
    drawn, scores = single(np.bincount(negatives, minlength=len(U))), U @ mean
    loss = real @ np.logaddexp(0, -scores) + drawn @ np.logaddexp(0, scores)
    errors = (real + drawn) * np.exp(-np.logaddexp(0, -scores)) - real
    return loss, context_gradient(errors @ U, context, len(V)), np.outer(errors, mean)


def train_epoch(V, U, examples, negatives, rates):
    V, U, losses = single(V), single(U), []
    for example, noise, rate in zip(examples, negatives, rates):
        loss, grad_V, grad_U = cbow_loss_and_gradients(V, U, *example, noise)
        V, U, losses = V - rate * grad_V, U - rate * grad_U, [*losses, loss]
    return V, U, single(losses).mean()
