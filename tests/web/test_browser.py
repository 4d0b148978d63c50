"""The pages, in Chromium."""

import re

import av
import pytest
from playwright.sync_api import expect

from framegrep.web.tokens import Tokens
from support.library import until
from support.web import FERRY_BOX, MARKUP, SIZE, add, colour_of_each_second, line

RED_SHOWN = """video => {
    const pen = new OffscreenCanvas(8, 8).getContext("2d");
    pen.drawImage(video, 0, 0);
    return video.readyState > 1 && !video.seeking ? pen.getImageData(4, 4, 1, 1).data[0] : -99;
}"""
UNLABELLED = """() => [...document.querySelectorAll("input:not([type=hidden]), select, textarea, button, a")]
    .filter(e => !e.labels?.length && !e.ariaLabel && !(e.matches("a, button") && e.textContent.trim()))
    .filter(e => !e.hidden && !e.closest("#confirm")).map(e => e.outerHTML)"""


def second_playing(page):
    """By the picture itself."""
    return round(page.locator("video").evaluate(RED_SHOWN) / 16)


def write_colours(path, codec, seconds, first=0):
    with av.open(str(path), "w") as container:
        stream = container.add_stream(codec, 25, width=96, height=54)
        for number in range(25 * seconds):
            frame = av.VideoFrame.from_image(colour_of_each_second(number / 25, (96, 54)))
            frame.pts = 25 * first + number
            container.mux(stream.encode(frame))
        container.mux(stream.encode())


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def test_search_as_you_type_and_play(site, page):
    page.goto(site.url)
    page.keyboard.type("ferry")
    expect(page.locator(".hit mark")).to_have_count(3)
    page.get_by_label("Collection").select_option("news")
    page.get_by_label("Role").select_option("subtitle")
    expect(page).to_have_url(f"{site.url}/?q=ferry&role=subtitle&collection=news")
    page.reload()
    hit = page.locator("a.hit")
    expect(hit).to_have_text(re.compile(r"The ferry leaves\s+0:01\s+Graphics\s+Subtitle"))
    expect(hit.locator("img")).to_have_js_property("naturalWidth", SIZE[0])
    expect(hit.locator("rect")).to_be_visible()

    page.get_by_role("searchbox").press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page).to_have_url(re.compile(r"/videos/1\?t=1\.0"))
    until(lambda: second_playing(page) >= 2)  # it plays on from there
    expect(page.locator("#marks .mark")).to_have_count(2)
    expect(button(page, "Preview")).to_have_attribute("aria-pressed", "false")


def test_boxes_and_the_transcript_follow_the_video(site, page):
    page.goto(f"{site.url}/videos/1?q=ferry")
    until(lambda: second_playing(page) == 0)
    page.keyboard.press("n")
    until(lambda: second_playing(page) == 1)
    expect(page.locator("#lines .now [lang]")).to_have_text(["The ferry leaves", "Harbour Office"])
    picture, box = page.locator("video").bounding_box(), page.locator("#boxes .hit").bounding_box()
    scale = picture["width"] / SIZE[0]
    assert abs((box["x"] + box["width"] / 2 - picture["x"]) / scale - (FERRY_BOX[0] + FERRY_BOX[2]) / 2) < 1
    assert abs((box["y"] + box["height"] / 2 - picture["y"]) / scale - (FERRY_BOX[1] + FERRY_BOX[3]) / 2) < 1
    page.keyboard.press("n")
    expect(page.locator("#lines .now [lang]")).to_have_text(["FERRY TERMINAL"])
    expect(page).to_have_url(re.compile(r"t=3\.0"))
    page.get_by_role("link", name=MARKUP).click()
    until(lambda: second_playing(page) >= 7)
    with page.expect_download() as download:
        button(page, "Download").click()
    assert download.value.suggested_filename == "news.srt"


def test_a_format_that_browsers_cannot_play_gets_previews(library, serve, page, tmp_path):
    write_colours(tmp_path / "tape.mpg", "mpeg2video", 16)
    add(library, tmp_path / "tape.mpg", [line("Early", 1, 2), line("Middle", 11.4, 12), line("Late", 14, 15)])
    page.goto(f"{serve().url}/videos/1?q=late")
    until(lambda: second_playing(page) == 0)
    expect(button(page, "Preview")).to_have_attribute("aria-pressed", "true")
    page.keyboard.press("n")
    until(lambda: second_playing(page) == 14)
    expect(page.locator("#lines .now [lang]")).to_have_text(["Late"])
    page.get_by_role("link", name="Early").click()
    until(lambda: 1 <= second_playing(page) < 11)
    page.get_by_role("link", name="Middle").click()
    until(lambda: second_playing(page) >= 13)  # into the next preview


@pytest.mark.parametrize("name", ["late.mp4", "late.mkv"])
def test_a_file_whose_timestamps_start_late_plays_from_the_right_moment(library, serve, page, tmp_path, name):
    write_colours(tmp_path / name, "libx264", 6, first=7)
    add(library, tmp_path / name, [line("Late", 4, 5)])
    page.goto(f"{serve().url}/videos/1?q=late")
    page.keyboard.press("n")
    until(lambda: second_playing(page) == 4)
    expect(page.locator("#now")).to_have_text("0:04")


def test_upload_many(serve, page, film, tmp_path):
    site = serve(reading=True)
    (tmp_path / "notes.txt").write_text("Dear diary")
    page.goto(f"{site.url}/upload")
    page.get_by_label("Collection").fill("harbour")
    page.get_by_label("Choose files").set_input_files(
        [film("a.mp4", "Hello harbour"), tmp_path / "notes.txt"]
    )
    expect(page.locator(".upload .badge")).to_have_text(["Ready", "Failed"])
    page.get_by_label("Choose files").set_input_files(film("copy.mp4", "Hello harbour"))
    remarks = ["1 line found", re.compile("not a video"), "Already in the library, as a.mp4"]
    expect(page.locator(".upload small")).to_have_text(remarks)
    assert site.found("hello", collection="harbour") == ["Hello harbour"]


def test_correct_in_the_transcript(site, page):
    page.goto(f"{site.url}/videos/1")
    button(page, "Correct “Harbour Office”").click()
    page.get_by_label("Text", exact=True).fill("Pilot Station")
    page.get_by_label("Kind").select_option("scene")
    button(page, "Save").click()
    expect(button(page, "Correct “Pilot Station”")).to_be_focused()
    assert site.found("pilot", kind="scene") == ["Pilot Station"]
    page.keyboard.press("Enter")
    button(page, "Restore as read").click()
    expect(page.get_by_role("link", name="Harbour Office")).to_be_visible()


def test_review_from_the_keyboard(site, page):
    page.goto(f"{site.url}/review")
    expect(page.locator(".crop img").first).not_to_have_js_property("naturalWidth", 0)
    for keys in "ArrowDown", "Control+a":
        page.keyboard.press(keys)
    page.keyboard.type("Passes sold here\n")
    for keys in "Alt+h", "Alt+h", "Alt+z":
        page.keyboard.press(keys)
    until(lambda: site.found("passes") and not site.found("noise"))
    expect(page.locator(".doubt").last.get_by_label("Text")).to_be_focused()
    expect(page.locator("output")).to_have_text(["", "Saved", "Hidden", ""])
    button(page, "Finish").click()
    expect(page.get_by_text("You skipped 2 lines")).to_be_visible()


def test_describe_cancel_and_remove(site, page, tmp_path):
    page.goto(f"{site.url}/videos/1")
    page.get_by_label("Title", exact=True).fill("Morning news")
    page.get_by_label("Name of field 2").fill("reel")
    page.get_by_label("Value of field 2").fill("007")
    button(page, "Save details").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Morning news")
    assert site.library.videos.get(1).metadata == {"year": 1998, "reel": "007"}

    button(page, "Read again").click()
    expect(page.locator("#about .badge.queued")).to_be_visible()
    page.get_by_role("link", name="Jobs").click()
    button(page, "Cancel news.mp4").click()
    expect(button(page, "Retry news.mp4")).to_be_focused()

    page.goto(f"{site.url}/videos/1")
    for answer in "Cancel", "Remove":
        assert site.found("office")
        button(page.get_by_role("main"), "Remove").click()
        button(page.get_by_role("dialog"), answer).click()
    expect(page.locator("tbody a")).to_have_text(["board.mp4"])
    page.get_by_label("Choose all").check()
    button(page, "Remove").first.click()
    button(page.get_by_role("dialog"), "Remove").click()
    expect(page.get_by_text("No videos yet")).to_be_visible()
    assert (tmp_path / "news.mp4").exists() and (tmp_path / "board.mp4").exists()


def test_sign_in_and_out(stocked, serve, page):
    site = serve(locked=True)
    page.goto(f"{site.url}/?q=ferry")
    page.get_by_label("Token").fill(Tokens(stocked.folder).add("reading room", collections=["news"]))
    page.keyboard.press("Enter")
    expect(page.locator("a.hit")).to_have_count(2)
    expect(page.locator("a.hit img").first).to_have_js_property("naturalWidth", SIZE[0])
    expect(page.get_by_role("navigation", name="Main").get_by_role("link")).to_have_text(
        ["Search", "Videos", "API"]
    )
    button(page, "Sign out").click()
    expect(page.get_by_label("Token")).to_be_visible()


def test_every_page_fits_a_phone_and_labels_its_controls(site, page):
    site.library.videos.describe(1, title="unbroken" * 20, collection="unbroken" * 20)
    page.set_viewport_size({"width": 360, "height": 700})
    for path in (
        "/",
        "/?q=ferry",
        "/videos",
        "/videos/1?q=ferry",
        "/upload",
        "/review",
        "/jobs",
        "/status",
        "/docs",
    ):
        page.goto(site.url + path)
        assert page.evaluate("() => document.documentElement.scrollWidth <= innerWidth"), path
        assert page.evaluate(UNLABELLED) == [], path
