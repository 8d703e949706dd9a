import random
import textwrap

import pytest

from minisearch.keywords.summaries.sentences import MAX_SENTENCE_CHARACTERS, split_sentences


@pytest.mark.parametrize(
    "marked",
    [
        "It rained.| Did it?| Yes!| It did",
        "Dr. Naismith met Mr. J. R. Smith in St. Louis.| They spoke.",
        "The U.S. Navy left the U.S.| The army stayed.",
        "Use a pool, e.g. PgBouncer, i.e. a proxy.| See Fig. 3 and No. 5.",
        "Pears, plums, etc. are sweet.| So are figs, dates, etc.| Lemons are not.",
        "Pi is 3.14 in math.pi at example.com/a?b=c.| pg_dump is a tool.",
        'He said "Stop."| Then "Why?" she asked... and left.',
        "He won in 2016.[3][14]| (It was close.)| Nobody minded.",
        "a wing in a slipstream .| an experiment was made .",
        "他赢了。|你呢？|真好！|",
        "他说：“我赢了。”|大家喊“加油！”，声音很大。|",
        "得分是3.5分!|真的吗?|是的．|Yes.| 好。",
    ],
)
def test_sentences_end_at_the_bars(marked):
    assert split_sentences(marked.replace("|", "")) == [part.strip() for part in marked.split("|") if part]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_wrapped_lines_are_joined_but_headings_and_items_stand_alone(newline):
    first = "The river otter lives along most of the coasts and the rivers of North America and eats fish."
    second = "It was counted by the Fish and Wildlife Service in Alaska, Oregon and Washington State."
    lines = ["\ufeffOtters", *textwrap.wrap(f"{first} {second}", 50), "", "1. Swim", "2. Dive", "- Eat"]
    assert split_sentences(newline.join(lines)) == ["Otters", first, second, "Swim", "Dive", "Eat"]


def test_wrapped_chinese_is_joined_without_spaces():
    sentence = "海獭生活在北太平洋的沿岸海域，主要以海胆、贝类和螃蟹为食，是少数会使用工具的哺乳动物之一。"
    assert split_sentences("\n".join(["海獭", *textwrap.wrap(sentence, 20)])) == ["海獭", sentence]


@pytest.mark.parametrize("piece", ["otter ", "獭", ".", "a.", "海獭，", "[1]"])
def test_text_without_stops_is_cut_to_a_bounded_length(piece):
    sentences = split_sentences(piece * 5000)
    assert max(map(len, sentences)) <= MAX_SENTENCE_CHARACTERS
    assert "".join(sentences).replace(" ", "") == piece.strip() * 5000


def test_no_letter_is_lost_and_no_sentence_is_blank():
    chance = random.Random(1)
    for _ in range(2000):
        text = "".join(chance.choices('aB獭 \n\n\t..!?。…"”)-*•\ud800', k=chance.randrange(30)))
        sentences = split_sentences(text)
        assert all(sentences)
        assert list(filter(str.isalpha, "".join(sentences))) == list(filter(str.isalpha, text))
