"""Estimates, intervals and the overall test."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from statistics import NormalDist

Z95 = NormalDist().inv_cdf(0.975)


@dataclass(frozen=True)
class Estimate:
    """A mean over independent deals."""

    deals: int
    estimate: float
    std_error: float

    @classmethod
    def from_counts(cls, counts: Mapping[Fraction, int]) -> "Estimate":
        """From how often each score came up. The sums are exact, so their order can't matter."""
        deals = sum(counts.values())
        mean = sum(score * times for score, times in counts.items()) / Fraction(deals)
        squares = sum((score - mean) ** 2 * times for score, times in counts.items())
        return cls(deals, float(mean), math.sqrt(squares / (deals * (deals - 1))))

    @property
    def half_width(self) -> float:
        """Of the 95% interval."""
        return Z95 * self.std_error

    def z(self, expected: float | Fraction) -> float:
        """How many standard errors the estimate lies above a value."""
        gap = self.estimate - float(expected)
        if self.std_error == 0:
            return math.copysign(math.inf, gap) if gap else 0.0
        return gap / self.std_error


def overall_test(scores: Iterable[float]) -> dict[str, float]:
    """Do independent z scores, taken together, look like chance?"""
    from scipy.special import chdtrc

    squares = [z * z for z in scores]
    total = math.fsum(squares)
    return {
        "cells": len(squares),
        "chi_square": total,
        "p_value": float(chdtrc(len(squares), total)),
    }
