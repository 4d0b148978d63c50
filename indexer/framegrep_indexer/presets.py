"""What each preset spends on small and brief text."""

from dataclasses import dataclass

from framegrep_indexer.options import Preset


@dataclass(frozen=True)
class Effort:
    interval: float  # seconds between probes; a line that shows this long is always looked at
    probe_pixels: int
    least_score: float  # of the probe's boxes that are read
    sweep_pixels: int  # 0: do without the stock detector
    sweep_every: float  # seconds at the longest, while the picture changes
    frame_pixels: int = 1920 * 1088  # larger video is reduced to this
    hasty: bool = False  # skip frames and second readings, and so give up exact timing


EFFORTS: dict[Preset, Effort] = {
    "fast": Effort(1.0, 250_000, 0.85, 0, 0, hasty=True),
    "balanced": Effort(0.23, 360_000, 0.76, 520_000, 12.0),
    "thorough": Effort(0.115, 920_000, 0.0, 2_100_000, 2.0, frame_pixels=3840 * 2160),
}
