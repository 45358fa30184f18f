"""Student's intervals for a mean or a sum over participants, items or seeds."""

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from fastmapping.instructions.measures import Measure


def mean_share(name: str, shares: pd.Series) -> Measure:
    """The mean of shares from 0 to 1, with its 95% interval."""
    mean, margin = shares.mean(), _margin(shares)
    return Measure(name, mean, *np.clip([mean - margin, mean + margin], 0, 1))


def total_of(name: str, values: pd.Series) -> Measure:
    """The sum of the values, with its 95% interval."""
    total, margin = values.sum(), len(values) * _margin(values)
    return Measure(name, total, total - margin, total + margin)


def _margin(values: pd.Series) -> float:
    """Half the width of the interval for their mean. It is NaN when they show no spread."""
    return stdtrit(len(values) - 1, 0.975) * (values.sem() or np.nan)
