"""The paired test, held to scipy's."""

import numpy as np
import pytest
from scipy import stats

from minisearch.lab.statistics import compare, corrected


def test_the_test_and_interval_equal_scipys():
    values, baseline = np.random.default_rng(0).random((2, 40))
    ours, theirs = compare(values, baseline), stats.ttest_rel(values, baseline)
    assert (ours.p, ours.low, ours.high) == pytest.approx((theirs.pvalue, *theirs.confidence_interval()))
    assert (ours.wins, ours.losses) == ((values > baseline).sum(), (values < baseline).sum())


@pytest.mark.parametrize(("count", "gain", "p"), [(1, 1, 1), (2, 1, 0.5), (8, 1, 2**-7), (8, 1e-12, 1)])
def test_equal_gains_are_judged_by_their_number(count, gain, p):
    assert compare(np.full(count, gain), np.zeros(count)).p == p


def test_holms_correction_keeps_the_order_of_the_p_values():
    blank = compare(np.zeros(2), np.zeros(2))
    adjusted = corrected([blank._replace(p=p) for p in (0.04, 0.01, 0.03, 0.6)])
    assert [each.p_corrected for each in adjusted] == pytest.approx([0.09, 0.04, 0.09, 0.6])
    assert [each.is_significant for each in adjusted] == [False, True, False, False]
