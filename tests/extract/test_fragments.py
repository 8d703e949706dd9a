import pytest

from tests.sites import page


@pytest.mark.parametrize(
    ("markup", "url"),
    [
        ('<section id="outer"><h2 id="own">Otters</h2>', "a.html#own"),
        ('<section id="outer"><h2><a name="inner"></a>Otters</h2>', "a.html#inner"),
        ('<section id="outer"><h2>Otters <button id="copy"></button></h2>', "a.html#outer"),
        ('<dl><a name="before"></a><dt>Otters</dt>', "a.html#before"),
        ('<section id="outer"><dl><dt>Otters</dt>', "a.html"),
    ],
)
def test_a_section_is_linked_by_the_id_that_names_it(index_site, markup, url):
    index = index_site({"a.html": page("Animals", f"<p>Introduction</p>{markup}<p>They swim.")})
    assert index.search("otters").hits[0].url == url
