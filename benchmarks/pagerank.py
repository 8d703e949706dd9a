"""PageRank against igraph, on real graphs and a generated web of 10 million links.

python -m benchmarks.pagerank            speed and error
python -m benchmarks.pagerank --memory   peak memory on 100 million links, the input included
"""

import argparse
import resource
import sys
import time
from collections.abc import Callable
from functools import partial

import igraph
import numpy as np
from scipy import sparse

import minisearch
from benchmarks.common import SHARED, print_header, print_row

ROUNDS = 3
TOLERANCE = 1e-8  # igraph has no such setting
PAGES_AT_A_TIME = 100_000
LINKS_A_PAGE = 10
REAL_GRAPHS = {"Political blogs": "polblogs/edges.tsv", "web-Google sample": "web-Google_10k.txt"}


def generated_web(link_count: int) -> sparse.csr_array:
    """Hosts of very unequal size, most links within a host, popular pages, dangling pages and closed hosts.

    Locality and closed hosts make it converge slowly, as the web does and a uniform random graph does not.
    """
    chance, page_count = np.random.default_rng(0), link_count // LINKS_A_PAGE
    sizes = np.minimum(20 * (1 + chance.pareto(1.1, page_count // 20)), page_count / 50).astype(int)
    host_starts = np.append(0, (ends := np.cumsum(sizes))[ends < page_count])
    sizes = np.diff(host_starts, append=page_count)
    hosts, closed = np.repeat(np.arange(len(sizes)), sizes), chance.random(len(sizes)) < 0.02
    activity = chance.lognormal(0, 1, page_count) * (chance.random(page_count) > 0.15)
    degrees = chance.multinomial(link_count - closed[hosts].sum(), activity / activity.sum()) + closed[hosts]
    starts, targets = np.append(0, np.cumsum(degrees)).astype(np.int32), np.empty(link_count, np.int32)
    by_popularity = chance.permutation(page_count)
    for first in range(0, page_count, PAGES_AT_A_TIME):
        last = min(first + PAGES_AT_A_TIME, page_count)
        host = np.repeat(hosts[first:last], degrees[first:last])
        skewed = chance.random(len(host)) ** 3
        near = host_starts[host] + (skewed * sizes[host]).astype(int)
        far = by_popularity[(skewed * page_count).astype(int)]
        targets[starts[first] : starts[last]] = np.where(
            closed[host] | (chance.random(len(host)) < 0.8), near, far
        )
    return sparse.csr_array((np.ones(link_count), targets, starts), (page_count, page_count))


def real_graph(name: str) -> sparse.csr_array:
    graph = minisearch.read_edge_list(SHARED / "data/graphs" / name).graph
    return sparse.csr_array((graph.weights, graph.targets, graph.starts), (graph.page_count,) * 2)


def best_time(run: Callable[[], object]) -> tuple[float, np.ndarray]:
    seconds = []
    for _ in range(ROUNDS):
        started = time.perf_counter()
        ranks = run()
        seconds.append(time.perf_counter() - started)
    return min(seconds), np.asarray(ranks)


def reference_ranks(matrix: sparse.csr_array) -> np.ndarray:
    """By scipy alone. 0.85 to the power of 180 is 2e-13."""
    out_weights, ranks = matrix.sum(axis=1), np.full(matrix.shape[0], 1 / matrix.shape[0])
    for _ in range(180):
        ranks = 0.85 * (matrix.T @ (ranks / np.maximum(out_weights, 1)))
        ranks += (1 - ranks.sum()) / len(ranks)
    return ranks


def compare(name: str, matrix: sparse.csr_array) -> None:
    peer = igraph.Graph(matrix.shape[0], directed=True)
    peer.add_edges(np.column_stack(matrix.tocoo().coords))
    results = [best_time(partial(minisearch.pagerank, matrix, tolerance=TOLERANCE)), best_time(peer.pagerank)]
    expected = reference_ranks(matrix)
    cells = [f"{seconds * 1000:,.1f} | {np.abs(ranks - expected).sum():.0e}" for seconds, ranks in results]
    print_row([name, f"{matrix.nnz:,}", *cells, f"{results[1][0] / results[0][0]:.1f}"])


def measure_speed() -> None:
    print_header(["Graph", "Links", "minisearch ms", "L1 error", "igraph ms", "L1 error", "Times as fast"])
    for name, path in REAL_GRAPHS.items():
        compare(name, real_graph(path))
    web = generated_web(10_000_000)
    compare("Generated web", web)
    # Numbering the pages at random takes away the locality that a crawl's order gives.
    order = np.random.default_rng(1).permutation(web.shape[0])
    compare("Generated web, shuffled", web[order][:, order])


def measure_memory() -> None:
    matrix = generated_web(100_000_000)
    started = time.perf_counter()
    minisearch.pagerank(matrix)
    seconds = time.perf_counter() - started
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print_header(["Links", "Seconds", "Peak GB"])
    print_row([f"{matrix.nnz:,}", f"{seconds:.1f}", f"{peak / 1e9:.2f}"])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--memory", action="store_true")
    measure_memory() if parser.parse_args().memory else measure_speed()
