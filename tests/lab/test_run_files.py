import ir_measures
import pytest

from minisearch.errors import SourceError
from minisearch.lab.runs import read_run, write_qrels, write_run

PAGES = ["a b.html", "a%20b.html", "a\\u0020b.html", "页\u3000面", "z\n"]


@pytest.mark.parametrize("scores", [[5, 4, 3, 2, 1], [1] * 5, [0] * 5, [9 - 1e-12 * n for n in range(5)]])
def test_trec_eval_sees_our_order_and_odd_ids_survive(tmp_path, scores):
    run = {f"q {place}": list(zip(PAGES, scores, strict=True)) for place in range(5)}
    write_run(tmp_path / "run", run, "my system")
    write_qrels(tmp_path / "qrels", {f"q {place}": {page: 1} for place, page in enumerate(PAGES)})
    qrels = ir_measures.read_trec_qrels((tmp_path / "qrels").read_text("utf-8"))
    written = ir_measures.read_trec_run((tmp_path / "run").read_text("utf-8"))
    measured = sorted(ir_measures.pytrec_eval.iter_calc([ir_measures.RR], qrels, written))
    assert [each.value for each in measured] == pytest.approx([1 / rank for rank in range(1, 6)])
    assert read_run(tmp_path / "run")["q 0"] == [
        (page, pytest.approx(score, 1e-5)) for page, score in run["q 0"]
    ]


def test_another_engines_run_is_ordered_as_trec_eval_would(tmp_path):
    (tmp_path / "run").write_text("1 Q0 a 1 2 x\n\n1 Q0 b 2 2.0 x\n1\tQ0\tc\t3\t1e1\tx\n")
    assert read_run(tmp_path / "run") == {"1": [("c", 10), ("b", 2), ("a", 2)]}


@pytest.mark.parametrize("line", ["1 Q0 b 2 x", "1 Q0 b 2 nan x", "1 Q0 a 2 1 x"])
def test_a_malformed_line_is_named(tmp_path, line):
    (tmp_path / "run").write_text(f"1 Q0 a 1 2 x\n{line}\n")
    with pytest.raises(SourceError, match="run, line 2"):
        read_run(tmp_path / "run")
