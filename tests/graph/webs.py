"""Small graphs for tests, and networkx's ranks for them."""

import networkx

PLAIN = "AB AC AD BA BD CA DB DC"
DANGLING = "AB AC AD BA BD DB DC"
TRAP = "AB AC AD BA BD CC DB DC"
ELEVEN = "BC CB DA DB EB ED EF FB FE GB GE HB HE IB IE JE KE"


def web(links):
    return networkx.DiGraph(map(tuple, links.split()))


def random_web(random, kind=networkx.DiGraph):
    """Sparse enough for dangling pages, self-links and traps."""
    graph, size = kind(), random.randint(1, 60)
    graph.add_nodes_from(range(size))
    for _ in range(random.randrange(3 * size)):
        graph.add_edge(random.randrange(size), random.randrange(size), weight=random.choice((1, 1, 0.2, 7)))
    return graph


def reference(graph, damping=0.85, **options):
    return networkx.pagerank(graph, damping, tol=1e-15, max_iter=100_000, **options)


def total_error(ranks, expected):
    return sum(abs(ranks[node] - rank) for node, rank in expected.items())
