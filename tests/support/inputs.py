"""Saves one short film in the many ways that real files are saved."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cache

import av
import cv2
import numpy as np

from framegrep_indexer.video import Decoder, open_container
from support.video import Caption, draw_frame

os.environ.setdefault("SVT_LOG", "1")  # the AV1 encoder is chatty

SIZE = (480, 270)
CAPTIONS = [
    Caption("The ferry leaves at 5", 0.4, 1.6, size=24),
    Caption("渡轮五点出发", 2.0, 3.2, size=24),
    Caption("Mind the gap", 4.4, 5.6, size=24),
]
SECONDS = 6
BITS = 12
ENCODER_OPTIONS = {
    "libx264": {"preset": "superfast", "crf": "20", "sc_threshold": "0"},
    "libx264rgb": {"preset": "ultrafast", "crf": "20"},
    "libx265": {"preset": "ultrafast", "crf": "22", "x265-params": "log-level=none:pools=none"},
    "libvpx-vp9": {"deadline": "realtime", "cpu-used": "8", "crf": "20", "b": "0"},
    "libsvtav1": {"preset": "12", "crf": "25", "svtav1-params": "lp=1"},
    "mpeg2video": {"qmax": "4", "bf": "2"},
    "mpeg4": {"qmax": "4", "bf": "2"},
    "flv": {"qmax": "4"},
    "wmv2": {"qmax": "4"},
    "mjpeg": {"qmax": "4"},
    "prores_ks": {"profile": "0", "mbs_per_slice": "8", "flags": "+qscale"},
}


@dataclass(frozen=True)
class Saved:
    """One way to save the film."""

    extension: str = "mp4"
    codec: str = "libx264"
    pixels: str = "yuv420p"
    shown: tuple = SIZE
    stored: tuple | None = None  # before rotation, if pixels are not square
    fps: Fraction = Fraction(25)
    frames: tuple = tuple(range(25 * SECONDS))  # the ticks of `fps` at which a frame is saved
    stamp: Callable = lambda tick: tick
    options: dict = field(default_factory=dict)
    settings: dict = field(default_factory=dict)  # attributes of the encoder
    muxer: dict = field(default_factory=dict)
    tags: dict = field(default_factory=dict)
    rotation: int = 0
    mirrored: bool = False
    grade: Callable = lambda rgb: rgb
    sound: float = 0  # seconds of it, as the first stream
    cover: bool = False
    offset: float = 0.0  # expected; a sound encoder's lead-in may add to it
    duration: float = SECONDS  # expected
    later: "Saved | None" = None  # appended byte by byte, as recorders and `cat` do

    @property
    def times(self):
        own = [float(tick / self.fps) for tick in self.frames]
        return own + self.later.times if self.later else own

    @property
    def numbers(self):
        return [*self.frames, *(self.later.numbers if self.later else ())]


def joined(first, at=75, **changes):
    """The film in two parts, the second saved another way."""
    return replace(first, frames=first.frames[:at], later=replace(first, frames=first.frames[at:], **changes))


@cache
def picture(tick, fps):
    """The frame at that tick. Its number is written along the top, in soft spots that are not text."""
    rgb = np.array(draw_frame(CAPTIONS, float(tick / fps), SIZE))
    levels = np.array([[190 if tick % 2**BITS >> bit & 1 else 60 for bit in range(BITS)]], np.uint8)
    rgb[:16] = cv2.resize(levels, (SIZE[0], 16), interpolation=cv2.INTER_LINEAR)[..., None]
    return rgb


def number_in(grey):
    row = grey[len(grey) * 8 // SIZE[1]]
    return sum(int(row[int((bit + 0.5) * len(row) / BITS)] > 125) << bit for bit in range(BITS))


def save(path, way):
    # Under root, the AV1 encoder gives the thread that opens it real-time priority, which starves all else.
    with path.open("w+b") as file, ThreadPoolExecutor(1) as thread:
        while way:
            thread.submit(_write, file, way).result()
            way = way.later
    return path


def _write(file, way):
    with av.open(file, "w", container_options=way.muxer) as container:
        container.metadata.update(way.tags)
        if way.sound:
            codec = {"mxf": "pcm_s16le", "mpg": "mp2", "webm": "libopus"}.get(way.extension, "aac")
            voice = container.add_stream(codec, 48000)
        if way.cover:
            cover = container.add_stream("mjpeg", width=600, height=600, pix_fmt="yuvj420p")
            cover.disposition = av.stream.Disposition.attached_pic
        stream = _add_picture(container, way)
        packets = [*_tone(voice, way.sound)] if way.sound else []
        for tick in way.frames:
            packets += stream.encode(_frame(stream, way, tick))
        packets += stream.encode()
        if way.cover:
            container.mux([*cover.encode(av.VideoFrame(600, 600, "yuvj420p")), *cover.encode()])
        for packet in packets:
            packet.duration = packet.duration or round(1 / way.fps / packet.time_base)
        container.mux(sorted(packets, key=lambda packet: packet.dts * packet.time_base))


def _add_picture(container, way):
    options = {"g": "25"} | ENCODER_OPTIONS.get(way.codec, {}) | way.options
    stream = container.add_stream(way.codec, way.fps, options, pix_fmt=way.pixels, thread_count=1)
    width, height = way.stored or way.shown
    stream.cctx.width, stream.cctx.height = (height, width) if way.rotation % 180 else (width, height)
    if way.stored:
        stream.cctx.sample_aspect_ratio = Fraction(*way.shown) / Fraction(*way.stored)
    if way.rotation or way.mirrored:
        stream.set_display_rotation(way.rotation, hflip=way.mirrored)
    for name, value in way.settings.items():
        setattr(stream.cctx, name, value)
    return stream


def _frame(stream, way, tick):
    rgb = cv2.resize(way.grade(picture(tick, way.fps)), way.stored or way.shown)
    rgb = np.rot90(rgb[:, ::-1] if way.mirrored else rgb, -way.rotation // 90)
    frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(rgb), "rgb24")
    codec = stream.cctx
    matrix = {1: "ITU709", 9: "BT2020"}.get(codec.colorspace, "ITU709" if codec.height > 576 else "ITU601")
    if way.pixels.startswith("yuv"):
        full = way.pixels.startswith("yuvj") or codec.color_range == 2
        levels = {"src_color_range": "JPEG", "dst_color_range": "JPEG" if full else "MPEG"}
        frame = frame.reformat(format=way.pixels, dst_colorspace=matrix, threads=1, **levels)
    frame.pts, frame.time_base = way.stamp(tick), 1 / way.fps
    return frame


def _tone(stream, seconds):
    """Silence, but for a beep from 3 to 3.5 seconds."""
    t = np.arange(round(48000 * seconds)) / 48000
    samples = (np.sin(2 * np.pi * 440 * t) * ((t >= 3) & (t < 3.5)) / 2).astype(np.float32)
    for at in range(0, len(t), 1920):
        frame = av.AudioFrame.from_ndarray(np.stack([samples[at : at + 1920]] * 2), "fltp", "stereo")
        frame.sample_rate, frame.pts = 48000, at
        yield from stream.encode(frame)
    yield from stream.encode()


def _as_pq(rgb):
    """White at 203 nits, where HDR masters put it."""
    light = ((np.arange(256) / 255) ** 2.4 * 0.0203) ** 0.1593
    return cv2.LUT(
        rgb, (255 * ((0.8359 + 18.8516 * light) / (1 + 18.6875 * light)) ** 78.84).astype(np.uint8)
    )


def _sparse(*stretches):
    return tuple(tick for tick in Saved.frames if not any(a < tick < b for a, b in stretches))


TS = Saved("ts")
NTSC = Fraction(30000, 1001)
WIDE_GAMUT = {"colorspace": 9, "color_primaries": 9}
INTERLACED = {"flags": "+ildct+ilme"}
VARIABLE = _sparse((12, 40), (40, 44), (52, 54), (54, 57), (80, 110))

WAYS = {
    "mp4 h264": Saved(),
    "mp4 fragmented": Saved(muxer={"movflags": "frag_keyframe+empty_moov"}),
    "mp4 open gop": Saved(options={"x264-params": "open-gop=1"}),
    "mp4 hevc": Saved(codec="libx265"),
    "mp4 av1": Saved(codec="libsvtav1"),
    "mp4 mpeg4": Saved(codec="mpeg4"),
    "mov prores 4:2:2 10-bit": Saved("mov", "prores_ks", "yuv422p10le"),
    "mkv h264": Saved("mkv"),
    "mkv with no index or length": Saved("mkv", muxer={"live": "1"}, duration=0),
    "webm vp9": Saved("webm", "libvpx-vp9"),
    "avi mpeg4": Saved("avi", "mpeg4"),
    "avi h264": Saved("avi"),
    "avi mjpeg": Saved("avi", "mjpeg", "yuvj422p"),
    "wmv": Saved("wmv", "wmv2"),
    "ps mpeg2": Saved("mpg", "mpeg2video", sound=SECONDS, offset=0.01),
    "ps h264, most timestamps missing": Saved("mpg"),
    "ts h264": TS,
    "ts hevc": Saved("ts", "libx265"),
    "ts mpeg2": Saved("ts", "mpeg2video", sound=SECONDS, offset=0.021),
    "m2ts": Saved("m2ts"),
    "mxf mpeg2 4:2:2": Saved("mxf", "mpeg2video", "yuv422p"),
    "flv h264": Saved("flv"),
    "flv sorenson": Saved("flv", "flv"),
    "gif": Saved("gif", "gif", "rgb8"),
    "raw h264": Saved("h264"),
    "raw h264 at 29.97, open gop": Saved(
        "h264", fps=NTSC, frames=tuple(range(180)), options={"x264-params": "open-gop=1"}
    ),
    "raw hevc": Saved("hevc", "libx265"),
    "raw mpeg2": Saved("m2v", "mpeg2video"),
    "10-bit": Saved(pixels="yuv420p10le"),
    "hdr pq": Saved(pixels="yuv420p10le", settings=WIDE_GAMUT | {"color_trc": 16}, grade=_as_pq),
    "hdr hlg": Saved(
        pixels="yuv420p10le",
        settings=WIDE_GAMUT | {"color_trc": 18},
        grade=lambda rgb: cv2.convertScaleAbs(rgb, alpha=0.8),
    ),
    "rgb planar": Saved("mkv", "libx264rgb", "rgb24"),
    "rgb packed": Saved("mov", "qtrle", "rgb24"),
    "full range": Saved(settings={"color_range": 2, "colorspace": 1}),
    "odd size 4:2:0": Saved("webm", "libvpx-vp9", shown=(481, 271)),
    "odd size 4:4:4": Saved(pixels="yuv444p", shown=(481, 271)),
    "4K": Saved(
        shown=(3840, 2160),
        fps=Fraction(5, 2),
        frames=tuple(range(15)),
        options={"preset": "ultrafast", "g": "3"},
    ),
    "interlaced mpeg2": Saved("ts", "mpeg2video", options=INTERLACED),
    "interlaced h264": Saved(shown=(480, 272), options=INTERLACED),
    "wide pixels": Saved(stored=(360, 270)),
    "narrow pixels": Saved("mkv", stored=(640, 270)),
    "rotated 90": Saved(rotation=90),
    "rotated 180": Saved("mov", rotation=180),
    "rotated 270": Saved(rotation=270),
    "mirrored and rotated": Saved(rotation=90, mirrored=True),
    "size grows midway": joined(TS, shown=(640, 360)),
    "size shrinks midway": joined(Saved("h264"), shown=(384, 216)),
    "variable rate mp4": Saved(frames=VARIABLE),
    "variable rate mkv": Saved("mkv", frames=VARIABLE, sound=SECONDS),
    "variable rate ts": Saved("ts", frames=VARIABLE, options={"bf": "0"}),
    "one frame a second": Saved(fps=Fraction(1), frames=tuple(range(SECONDS))),
    "late start mp4": Saved(stamp=lambda tick: tick + 50, sound=8, offset=2.0),
    "late start mkv": Saved("mkv", stamp=lambda tick: tick + 50, sound=8, offset=2.0),
    "clock starts at an hour": Saved("mkv", stamp=lambda tick: tick + 90_000),
    "clock wraps": Saved("ts", stamp=lambda tick: tick + 2**33 // 3600 - 70),
    "clock jumps ahead": joined(TS, stamp=lambda tick: tick + 90_000),
    "clock starts again": joined(TS, stamp=lambda tick: tick - 75),
    "clock starts again in ps": joined(Saved("mpg", "mpeg2video"), stamp=lambda tick: tick - 75),
    "sound first, and longer": Saved("mkv", sound=8),
    "sound longer in flv": Saved("flv", sound=8, offset=0.021, duration=8),
    "cover art first": Saved(cover=True),
    "cover art as a track": Saved("mkv", cover=True),
}


def frames_of(source, start=0.0, end=None, threads=1):
    """Each frame's start, end and number, and the gaps."""
    with open_container(source) as container:
        decoder = Decoder(container, "film", threads)
        frames = [(round(f.t, 4), round(f.end, 4), number_in(f.grey)) for f in decoder.frames(start, end)]
        return frames, decoder.unread


def expected_lines(way):
    """The text, start and end of each caption, by the frames that were saved."""

    def first_frame_from(t):
        return next((time for time in way.times if time + 1e-6 >= t), SECONDS)

    return [(c.text, first_frame_from(c.start), first_frame_from(c.end)) for c in CAPTIONS]
