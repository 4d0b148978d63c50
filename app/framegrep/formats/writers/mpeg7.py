"""An MPEG-7 catalogue of VideoText, as Opencast reads it."""

from collections import defaultdict
from xml.etree.ElementTree import Element, SubElement, indent

from framegrep.formats.format import Format
from framegrep.formats.writers.common import address, one_line, timestamp, visible_box, xml_document
from framegrep_search.records import Line, Transcript, VideoInfo

NAMESPACES = {
    "xmlns": "urn:mpeg:mpeg7:schema:2001",
    "xmlns:xsi": "http://www.w3.org/2001/XMLSchema-instance",
}


def _catalogue(transcript: Transcript) -> str:
    video = transcript.video
    root = Element("Mpeg7", NAMESPACES)
    description = SubElement(root, "Description", {"xsi:type": "ContentEntityType"})
    content = SubElement(description, "MultimediaContent", {"xsi:type": "VideoType"})
    track = SubElement(content, "Video", id="track-1")
    SubElement(SubElement(track, "MediaLocator"), "MediaUri").text = address(video)
    _add_time(track, "MediaTimePoint", 0, video.offset + video.duration)
    segments = SubElement(track, "TemporalDecomposition", gap="true", overlap="true", criteria="temporal")

    # Opencast gives each text the time of its segment, so only lines with the same times share one.
    together = defaultdict(list)
    for number, line in enumerate(transcript.lines, 1):
        together[line.start + video.offset, line.end - line.start].append((number, line))
    for (start, duration), lines in together.items():
        segment = SubElement(segments, "VideoSegment", id=f"segment-{len(segments) + 1}")
        _add_time(segment, "MediaRelTimePoint", start, duration)
        texts = SubElement(segment, "SpatioTemporalDecomposition", gap="true", overlap="true")
        texts.extend([_video_text(number, line, video) for number, line in lines])
    indent(root)
    return xml_document(root)


def _video_text(number: int, line: Line, video: VideoInfo) -> Element:
    kind = "scene" if line.kind == "scene" else "superimposed"
    text = Element("VideoText", id=f"text-{number}", textType=kind)
    region = SubElement(SubElement(text, "SpatioTemporalMask"), "SubRegion")
    trajectory = SubElement(region, "ParameterTrajectory", motionModel="still")
    _add_time(trajectory, "MediaRelTimePoint", line.start + video.offset, line.end - line.start)
    box = SubElement(SubElement(trajectory, "InitialRegion"), "Box", dim="2 2")
    box.text = " ".join(map(str, visible_box(line, video)))
    SubElement(text, "Text", {"xml:lang": line.language}).text = one_line(line.text)
    return text


def _add_time(parent: Element, point: str, start: float, duration: float) -> None:
    time = SubElement(parent, "MediaTime")
    SubElement(time, point).text = f"T{timestamp(start, ':')}F1000"
    SubElement(time, "MediaDuration").text = "PT{}H{}M{}S{}N1000F".format(
        *timestamp(duration, ":").split(":")
    )


MPEG7 = Format("MPEG-7 for Opencast", "mpeg7.xml", "application/xml", _catalogue)
