import html
import itertools
import math
import re

import pytest

import minisearch
from minisearch.search.link_map import link_map
from minisearch.web.captions import caption, text_width
from minisearch.web.map_picture import draw_map


def test_discs_follow_rank_and_keep_apart_inside_the_frame(little_web):
    for frame, discs, _ in draw_map(link_map(little_web)):
        first, tenth = discs[0], discs[9]
        assert (first.radius / tenth.radius) ** 2 == pytest.approx(
            first.page.rank / tenth.page.rank, rel=0.05
        )
        assert all(disc.label for disc in discs[:3])
        for one, other in itertools.combinations(discs, 2):
            assert math.dist((one.x, one.y), (other.x, other.y)) > one.radius + other.radius
        for disc in discs:
            assert min(disc.x, disc.y, frame.width - disc.x, frame.height - disc.y) > disc.radius


def test_the_reader_shows_parts_that_add_up(client):
    text = client.get("/page?id=wiki.example/people/lebron-james.html").text
    table = text.partition('id="rank-parts"')[2].partition("</table>")[0]
    *parts, whole = map(float, re.findall(r"<td>([\d.]+)%</td>", table))
    assert whole == 100 == pytest.approx(sum(parts), abs=0.05 * len(parts))


def test_the_map_keeps_its_narrowing_in_its_links(client):
    text = html.unescape(client.get("/map?site=wiki.example&hl=zh").text)
    assert 'href="/map?site=wiki.example&hl=en"' in text
    assert 'href="/map?site=wiki.example&hl=zh&folder=people"' in text
    assert "No page matches" in client.get("/map?folder=nowhere").text
    refused = client.get("/map?hl=xx")
    assert refused.status_code == 400 and "parameter hl" in refused.text


def test_pages_without_links_are_mapped_and_their_markup_stays_text(awkward_index):
    client = minisearch.create_app(awkward_index).test_client()
    text = client.get("/map").text
    assert "&lt;img src=x" in text and "<img src=x" not in text
    addresses = set(re.findall(r'href="(/page[^"]*)#rank"', text))
    assert [client.get(html.unescape(address)).status_code for address in addresses] == [200] * 5


def test_the_map_follows_a_rebuild(publish):
    client = minisearch.create_app(publish("otter")).test_client()
    assert "1 of 1" in client.get("/map").text
    publish("otter", "seal")
    assert "2 of 2" in client.get("/map").text


def test_captions_drop_the_sites_name_and_fit():
    assert caption("Otters — The Zoo", 200) == "Otters"
    for title in ("勒布朗·詹姆斯的职业生涯", "A very long title about otters"):
        cut = caption(title, 80)
        assert cut.endswith("…") and title.startswith(cut[:-1]) and 60 < text_width(cut) <= 80
