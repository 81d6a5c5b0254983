"""Two models of "anyone": a speaker of whom nothing is known. HNB+ compares the enrolled with them.

The frames of a set share their voice, as they share their microphone. So anyone is a mixture like a
speaker's, whose shared offset runs along the ways in which voices differ.
"""

from dataclasses import dataclass

import numpy as np

from hnbapp.arrays import Bools, Floats
from hnbapp.bayes.correlated import Cells
from hnbapp.speech.models.constants import Population
from hnbapp.speech.models.set_model import ClassTraits

# What stands in for the separation of a class of one: about the median of larger classes.
_USUAL_SEPARATION = 13.0


@dataclass(frozen=True)
class Anyone:
    cells: Cells
    """Of a single class."""
    axes: Floats
    """``[cell, feature, axis]``."""


def anyone_in_public(population: Population, within: Floats) -> Anyone:
    """Anyone as the public corpora recorded them. ``within`` is the population's, made invertible."""
    covariances = within + population.between
    return Anyone(
        Cells(population.weights[None], population.means[None], covariances[None]), population.voice_axes
    )


def anyone_like_the_class(speakers: Cells, population: Population, within: Floats) -> Anyone:
    """Anyone as the class's own device would record them.

    A device that squeezes the scatter of one speaker's frames squeezes the differences between speakers
    alike. So the population's differences go through the map that takes its scatter to the class's.
    """
    average = speakers.average()
    # The class's mean is only an estimate of its device's, and a stranger differs from it by both errors.
    widening = np.sqrt(1 + 1 / len(speakers.weights))
    to_class = widening * map_between(within, average.covariances[0])
    covariances = average.covariances + to_class @ population.between @ to_class.mT
    return Anyone(Cells(average.weights, average.means, covariances), to_class @ population.voice_axes)


def map_between(start: Floats, end: Floats) -> Floats:
    """A = (end × start⁻¹)^½, for which A × start × A' = end. All are ``[cell, feature, feature]``.

    It does not depend on the units of the features.
    """
    root = np.linalg.cholesky(start)
    whiten = np.linalg.inv(root)
    variances, directions = np.linalg.eigh(whiten @ end @ whiten.mT)
    return np.asarray((root @ directions * np.sqrt(variances)[:, None]) @ (directions.mT @ whiten))


def traits_of(speakers: Cells, population: Population, within: Floats, as_enrolled: Bools) -> ClassTraits:
    """``as_enrolled`` marks the cells that hold unchanged frames. Only those are measured."""
    speakers = speakers.only(as_enrolled)
    average = speakers.average()
    from_public = _distances(average, population.means[as_enrolled], within[as_enrolled])
    count = len(speakers.weights)
    if count == 1:
        return ClassTraits(distance=float(from_public[0]), separation=_USUAL_SEPARATION)
    from_average = _distances(speakers, average.means[0], average.covariances[0])
    return ClassTraits(distance=float(from_public[0]), separation=float(2 * from_average.sum() / (count - 1)))


def _distances(cells: Cells, centres: Floats, covariances: Floats) -> Floats:
    """``[class]``: the squared Mahalanobis distance of a cell's mean from its centre, averaged over cells."""
    apart = (cells.means - centres).transpose(1, 2, 0)
    by_cell = (apart * np.linalg.solve(covariances, apart)).sum(axis=1)
    return np.asarray(np.average(by_cell.T, axis=1, weights=cells.weights))
