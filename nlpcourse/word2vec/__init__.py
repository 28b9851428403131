"""Word vectors. Start reading at losses.py, which holds the lectures' formulas."""

from nlpcourse.word2vec.contexts import (
    context_positions,
    keep_probability,
    noise_distribution,
    pairs,
    skip_gram_positions,
    skip_grams,
)
from nlpcourse.word2vec.embeddings import Embeddings, cosine, load, one_hot, project, unit
from nlpcourse.word2vec.evaluation import (
    AnalogyScore,
    SimilarityScore,
    evaluate_analogies,
    evaluate_similarity,
    spearman,
)
from nlpcourse.word2vec.gradient_check import (
    GradientCheck,
    check_gradient,
    error_by_step,
    numerical_gradient,
)
from nlpcourse.word2vec.losses import (
    NegativeSamplingLoss,
    SoftmaxLoss,
    log_sigmoid,
    log_softmax,
    negative_sampling_loss,
    sigmoid,
    softmax,
    softmax_loss,
)
from nlpcourse.word2vec.training import Interrupted, TrainedEmbeddings, train
