"""Times one job in CyNetDiff or PyNetIM without loading, or loading alone in networkx.

Reads the job as JSON on standard input, and prints its seconds and its answer as JSON.
"""

import json
import sys
import time
from array import array
from collections import Counter
from collections.abc import Callable
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

import networkx
import pynetim
from cynetdiff import models


class Job(NamedTuple):
    peer: str
    # Rows of "source target", or "source target probability", with whole-number ids.
    graph: str
    model: str
    # A constant, or None for the file's, else weighted cascade.
    probability: float | None
    seeds: list[int]
    runs: int
    k: int


class Arcs(NamedTuple):
    pairs: list[tuple[int, int]]
    probabilities: list[float]
    nodes: int


def read_arcs(job: Job) -> Arcs:
    lines = Path(job.graph).read_text().splitlines()
    rows = [line.split() for line in lines if line and not line.startswith("#")]
    given = {(int(row[0]), int(row[1])): row[2:] for row in rows if row[0] != row[1]}
    pairs = sorted(given)
    in_degree = Counter(target for _, target in pairs)

    def probability(pair: tuple[int, int]) -> float:
        if job.probability is not None:
            return job.probability
        return float(given[pair][0]) if given[pair] else 1 / in_degree[pair[1]]

    nodes = 1 + max(max(pair) for pair in pairs)
    return Arcs(pairs, [probability(pair) for pair in pairs], nodes)


def cynetdiff_job(job: Job, arcs: Arcs) -> Callable[[], object]:
    out_degree = Counter(source for source, _ in arcs.pairs)
    degrees = (out_degree[node] for node in range(arcs.nodes - 1))
    starts = array("I", accumulate(degrees, initial=0))
    targets = array("I", (target for _, target in arcs.pairs))
    values = array("f", arcs.probabilities)
    if job.model == "ic":
        model = models.IndependentCascadeModel(starts, targets, activation_probs=values)
    else:
        model = models.LinearThresholdModel(starts, targets, influence=values)
    return lambda: model.compute_marginal_gains(job.seeds, [], job.runs)[0]


def pynetim_job(job: Job, arcs: Arcs) -> Callable[[], object]:
    graph = pynetim.IMGraph(
        arcs.pairs, arcs.probabilities, directed=True, renumber=False
    )
    if job.k:
        selector = pynetim.IMMAlgorithm(graph, job.model.upper(), epsilon=0.1)
        return lambda: list(selector.run(job.k))
    if job.model == "ic":
        model = pynetim.IndependentCascadeModel(graph, set(job.seeds))
    else:
        model = pynetim.LinearThresholdModel(graph, set(job.seeds))
    return lambda: model.run_monte_carlo_diffusion(job.runs, 1)


def networkx_job(job: Job) -> Callable[[], object]:
    def read() -> object:
        graph = networkx.read_edgelist(
            job.graph, create_using=networkx.DiGraph, data=[("p", float)]
        )
        # Freeing it is no part of reading it.
        kept.append(graph)
        return graph.number_of_nodes()

    kept: list[object] = []
    return read


def main() -> None:
    job = Job(**json.load(sys.stdin))
    if job.peer == "networkx":
        run = networkx_job(job)
    else:
        prepare = {"cynetdiff": cynetdiff_job, "pynetim": pynetim_job}[job.peer]
        run = prepare(job, read_arcs(job))
    started = time.perf_counter()
    answer = run()
    print(json.dumps({"seconds": time.perf_counter() - started, "answer": answer}))


if __name__ == "__main__":
    main()
