"""The two fits behind learned indexing: words to each term, and evidence to a probability."""

import numpy as np
from scipy import sparse
from scipy.special import expit

from minisearch.kernel import Array
from minisearch.keywords.vectors.counts import Matrix

_RIDGE = 1.0  # the squared length of one document's vector
_WORDS_PER_TERM = 300
_TERMS_AT_ONCE = 32
_TOLERANCE = 0.02  # of the first residual
_MOST_STEPS = 50
_PRIOR_STRENGTH = 0.1


def fit_word_weights(vectors: Matrix, labels: Matrix) -> tuple[Matrix, Array]:
    """Ridge regression of each column of `labels`: a matrix of words by terms and intercepts.

    Only a term's strongest words are kept, so that the model's size is linear in the terms.
    """
    vectors, by_term, blocks = vectors.astype(np.float32), labels.tocsc(), []
    for first in range(0, labels.shape[1], _TERMS_AT_ONCE):
        wanted = by_term[:, first : first + _TERMS_AT_ONCE].toarray("C").astype(np.float32)
        weights = np.ascontiguousarray((vectors.T @ _solve_dual(vectors, wanted - wanted.mean(axis=0))).T)
        if weights.shape[1] > _WORDS_PER_TERM:
            sizes = np.abs(weights)
            weights[sizes < np.partition(sizes, -_WORDS_PER_TERM)[:, [-_WORDS_PER_TERM]]] = 0
        blocks.append(sparse.csr_matrix(weights.astype(np.float64).round(5)))
    kept = sparse.vstack(blocks)
    mean_vector, base_rates = (np.asarray(each.mean(axis=0)).ravel() for each in (vectors, labels))
    return kept.T.tocsr(), base_rates - kept @ mean_vector


def _solve_dual(vectors: Matrix, wanted: Array) -> Array:
    """(X Xᵀ + ridge) A = `wanted` for centred X, by conjugate gradients on all columns at once."""
    solution, residual, direction = np.zeros_like(wanted), wanted.copy(), wanted.copy()
    squares = _column_products(residual, residual)
    enough, tiny = _TOLERANCE**2 * squares, np.finfo(np.float32).tiny
    for _ in range(_MOST_STEPS):
        if (squares <= enough).all():
            break
        image = vectors @ (vectors.T @ direction)
        image += _RIDGE * direction - image.mean(axis=0)
        step = squares / (_column_products(direction, image) + tiny)
        solution += step * direction
        residual -= step * image
        before, squares = squares, _column_products(residual, residual)
        direction = residual + squares / (before + tiny) * direction
    return solution


def _column_products(left: Array, right: Array) -> Array:
    products: Array = np.einsum("ij,ij->j", left, right)
    return products


def fit_logistic(evidence: Array, outcomes: Array, shares: Array, prior: Array) -> Array:
    """Coefficients for the columns of `evidence`, drawn towards `prior`. A row counts `shares` times."""

    def loss(coefficients: Array) -> float:
        odds = evidence @ coefficients
        distance = _PRIOR_STRENGTH / 2 * np.sum((coefficients - prior) ** 2)
        return float(shares @ (np.logaddexp(0, odds) - outcomes * odds) + distance)

    coefficients = prior.astype(np.float64)
    for _ in range(_MOST_STEPS):  # Newton's method
        chances = expit(evidence @ coefficients)
        slope = evidence.T @ (shares * (chances - outcomes)) + _PRIOR_STRENGTH * (coefficients - prior)
        curvature = (evidence.T * (shares * chances * (1 - chances))) @ evidence
        step = np.linalg.solve(curvature + _PRIOR_STRENGTH * np.eye(len(prior)), slope)
        current = loss(coefficients)
        while np.abs(step).max() > 1e-3 and loss(coefficients - step) > current:
            step /= 2
        if np.abs(step).max() <= 1e-3:
            break
        coefficients = coefficients - step
    return coefficients
