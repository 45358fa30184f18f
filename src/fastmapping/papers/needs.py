"""What a job asks a cluster for, and how long it is expected to take."""

from dataclasses import dataclass

# Longer training is cut off, submitted again, and goes on from its checkpoint.
MOST_MINUTES = 24 * 60
ROOM_TO_SPARE = 5  # a cluster's node may be this many times slower than expected


@dataclass(frozen=True)
class Needs:
    """The resources of one job."""

    seconds: float = 1  # on one core of a laptop; the estimate of the time left rests on this
    mem_mb: int = 3000
    gpu: int = 0
    least_minutes: int = 120

    @property
    def runtime(self) -> int:
        """Its time limit in minutes."""
        return min(self.least_minutes + int(ROOM_TO_SPARE * self.seconds / 60), MOST_MINUTES)


SMALL = Needs(mem_mb=1000, least_minutes=15)
LARGE = Needs()
