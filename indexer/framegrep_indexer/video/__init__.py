"""Any video file in, frames with true times out."""

from framegrep_indexer.video.container import VideoSource, open_container
from framegrep_indexer.video.decode import Decoder, inspect, picture_at
from framegrep_indexer.video.frame import Frame

__all__ = ["Decoder", "Frame", "VideoSource", "inspect", "open_container", "picture_at"]
