"""Find the storms of one pass, and say how sure each is."""

from typing import NamedTuple

import numpy as np
from scipy.special import expit

from fairweather.analyses.storms.model.flashes import MAD_TO_SD, Scale, find_flashes
from fairweather.analyses.storms.model.mixture import Mixture, activity_kernels
from fairweather.analyses.storms.model.search import best_fit, without_each
from fairweather.analyses.storms.model.shapes import BowlShape, OrbitShape
from fairweather.analyses.storms.passes import Pass
from fairweather.analyses.storms.settings import Settings

#: The points at which a storm's curve is given.
CURVE_POINTS = 30


class Storm(NamedTuple):
    """A row of the catalogue. Times are in seconds, and TEC and scatter in the unit given."""

    start: float
    end: float
    events: int
    flashes: int
    closest_approach: float
    shape: str
    scatter: float
    evidence: float
    expected_overlap: float
    confidence: float
    curve: np.ndarray  # TEC at even steps from `start` to `end`


class Detection(NamedTuple):
    """Each event's storm (0 is noise) and the probability of that, and the storms from 1 on."""

    storm: np.ndarray
    probability: np.ndarray
    storms: list[Storm]


def predictors(evidence: np.ndarray, expected_overlap: np.ndarray) -> np.ndarray:
    """The inputs of the logistic regression for confidence, of shape (storms, 3)."""
    return np.c_[np.ones(len(evidence)), np.log1p(evidence.clip(0)), expected_overlap]


def detect(one: Pass, settings: Settings) -> Detection:
    """Find the storms of a pass. Its events may come in any order; a repeated one counts once."""
    detector, rng = settings.detector, np.random.default_rng(settings.seed)
    nothing = Detection(np.zeros(len(one.tec), dtype=int), np.ones(len(one.tec)), [])
    distinct, original = np.unique(np.c_[one.elapsed, one.tec], axis=0, return_inverse=True)
    # Events with one time stamp are now in order of TEC, which would hide their scatter.
    order = np.lexsort((rng.random(len(distinct)), distinct[:, 0]))
    elapsed, tec = distinct[order].T
    if not _varies(elapsed, tec, detector.min_flashes):
        return nothing
    scale = Scale(tec, log=True)
    flashes = find_flashes(elapsed, tec, scale, detector)
    if not _varies(flashes.elapsed, flashes.tec, detector.min_flashes):
        return nothing
    shapes = OrbitShape(flashes, detector, scale), BowlShape(flashes, rng)
    kernels = activity_kernels(shapes[0].time, detector.activity_windows)
    mixture, fit = best_fit([Mixture(shape, kernels) for shape in shapes], detector)
    if not fit.storms:
        return nothing

    shape, flash = mixture.shape, flashes.of_event[np.argsort(order)[original]]
    # Events in a burst, whose flash is -1, get the added column: background for certain.
    membership = np.c_[fit.membership[0], np.eye(fit.storms + 1, 1)][:, flash]
    members, posterior = membership.argmax(0) == np.c_[1 : fit.storms + 1], membership[1:]
    overlap = (posterior * members).sum(1) / np.maximum(np.maximum(posterior, members).sum(1), 1)
    evidence = fit.score[0] - without_each(mixture, fit).score
    confidence = expit(predictors(evidence, overlap) @ detector.confidence_weights)

    storms, kept = [], []
    for index in np.argsort(fit.own[0, :, 0]):
        elapsed, tec = one.elapsed[members[index]], one.tec[members[index]]
        if not len(tec) or confidence[index] < detector.min_confidence:
            continue
        times = np.r_[elapsed, np.linspace(elapsed.min(), elapsed.max(), CURVE_POINTS)]
        heights, _, _ = shape.curves(fit.shared, fit.own, (times - shape.middle) / shape.half_span)
        fitted, curve = np.split(shape.scale.to_tec(heights[0, index]), [len(tec)])
        scatter = MAD_TO_SD * float(np.median(np.abs(tec - fitted)))
        if np.ptp(curve) > detector.min_rise * scatter:
            closest = shape.middle + shape.half_span * fit.own[0, index, 0]
            extent = elapsed.min(), elapsed.max(), len(tec), len(np.unique(flash[members[index]]))
            support = evidence[index], overlap[index], confidence[index]
            storms.append(Storm(*extent, closest, shape.name, scatter, *support, curve))
            kept.append(index)

    storm = np.arange(1, len(kept) + 1) @ members[kept]
    # To be a storm's, an event must be on its curve and the storm must be real.
    in_storm = posterior[kept] * confidence[kept, None]
    probabilities = np.vstack([1 - in_storm.sum(0), in_storm])
    return Detection(storm, probabilities[storm, np.arange(len(storm))], storms)


def _varies(elapsed: np.ndarray, tec: np.ndarray, min_times: int) -> bool:
    """Whether there are enough distinct times, and the bulk of TEC is not one value."""
    return len(np.unique(elapsed)) >= min_times and np.ptp(np.quantile(tec, [0.1, 0.9])) > 0
