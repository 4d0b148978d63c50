"""Seeded random choices. Python's generator is far quicker than NumPy's for one number at a time."""

import math
import random

import numpy as np


class Chance(random.Random):
    def maybe(self, share: float) -> bool:
        return self.random() < share

    def scale(self, low: float, high: float) -> float:
        """A size between the two, with every doubling as likely as the next."""
        return math.exp(self.uniform(math.log(low), math.log(high)))

    def arrays(self) -> np.random.Generator:
        return np.random.default_rng(self.getrandbits(32))
