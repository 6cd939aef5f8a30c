"""Right values and planted wrong ones for audio, subgraphs, predictions and torch's names; and the count of names."""

import itertools
import runpy
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
import torch

from conformance.frameworks.registry import find_declaration


def arguments(declaration, *args, **kwargs):
    return declaration.signature.defaults | dict(zip(declaration.params, args)) | kwargs


def both_answers(name, *args):
    declaration = find_declaration(f"paddle.{name}")
    tensors = [torch.from_numpy(arg) if isinstance(arg, np.ndarray) else arg for arg in args]
    yield declaration.apply(declaration.torch_answer, arguments(declaration, *tensors))
    yield declaration.apply(declaration.numpy_answer, arguments(declaration, *args))


def broken(name, outputs, *args, **kwargs):
    declaration = find_declaration(f"paddle.{name}")
    facts = declaration.choices.properties(outputs, SimpleNamespace(**arguments(declaration, *args, **kwargs)))
    return [statement for statement, holds in facts.items() if not np.all(holds)]


@pytest.mark.parametrize(
    ("name", "args", "right"),
    [
        ("audio.functional.hz_to_mel", [np.array([200.0, 1000, 6400])], [3, 15, 42]),
        ("audio.functional.hz_to_mel", [6300.0, True], 2595),
        ("audio.functional.mel_to_hz", [np.array([3.0, 42])], [200, 6400]),
        ("audio.functional.fft_frequencies", [900, 9], [0, 100, 200, 300, 400]),
        ("audio.functional.compute_fbank_matrix", [800, 8, 1, 0.0, None, False, None], [[0, 0.5, 1, 0.5, 0]]),
        ("audio.functional.power_to_db", [np.array([100.0, 1, 0]), 10.0, 1e-10, 30.0], [10, -10, -20]),
        ("audio.functional.create_dct", [1, 4], [[0.5]] * 4),
        ("compat.median", [np.array([4.0, 1, 2, 3])], 2),
        ("compat.nanmedian", [np.array([4.0, np.nan, 2, 3])], 3),
        ("compat.nn.functional.pad", [np.array([[1.0, 2, 3]]), [2, 1], "circular"], [[2, 3, 1, 2, 3, 1]]),
        ("metric.accuracy", [np.array([[0.2, 0.5, 0.3], [0.6, 0.1, 0.3]]), np.array([[2], [1]]), 2], 0.5),
        ("range", [3, 9, 2.0], [3, 5, 7, 9]),
    ],
)
def test_both_answers_give_the_right_value(name, args, right):
    for answer in both_answers(name, *args):
        np.testing.assert_allclose(getattr(answer, "value", answer), right, rtol=1e-6, atol=1e-9)


def test_nodes_are_numbered_as_they_first_appear():
    graph = np.array([5, 1]), np.array([9, 1, 4, 9]), np.array([1, 3], "int32")
    for answer in both_answers("geometric.reindex_graph", *graph):
        assert [part.tolist() for part in answer] == [[2, 1, 3, 2], [0, 1, 1, 1], [5, 1, 9, 4]]


def test_viterbi_finds_the_best_of_all_paths_and_another_path_fails():
    rng = np.random.default_rng(0)
    potentials, transitions, lengths = rng.normal(size=(1, 3, 4)), rng.normal(size=(4, 4)), np.array([3])

    def score(path):
        return potentials[0, range(3), path].sum() + transitions[[-1, *path], [*path, -2]].sum()

    *_, second, best = sorted(map(list, itertools.product(range(4), repeat=3)), key=score)
    for scores, paths in both_answers("text.viterbi_decode", potentials, transitions, lengths):
        assert (scores.item(), paths.tolist()) == (pytest.approx(score(best)), [best])
    for path, is_wrong in ((best, False), (second, True)):
        outputs = [np.array([score(best)]), np.array([path])]
        assert bool(broken("text.viterbi_decode", outputs, potentials, transitions, lengths)) == is_wrong


@pytest.mark.parametrize(
    ("size", "chances", "is_wrong"),
    [(1, [0.1, 0.2, 0.7], False), (2, [0.1, 0.2, 0.7], False), (1, None, True), (2, [0.7, 0.2, 0.1], True)],
)
def test_a_sample_must_follow_the_weights(size, chances, is_wrong):
    rng, row = np.random.default_rng(0), np.arange(3)
    sample = np.concatenate([rng.choice(row, size, replace=False, p=chances) for _ in range(500)])
    graph = row, np.array([0, 3]), np.array([1.0, 2, 7]), np.zeros(500, int)
    assert bool(broken("geometric.weighted_sample_neighbors", [sample, np.full(500, size)], *graph, size)) == is_wrong


def test_only_a_stable_sort_must_keep_the_order_of_a_tie():
    x, swapped = np.array([2.0, 1, 1]), [np.array([1.0, 1, 2]), np.array([2, 1, 0])]
    assert not broken("compat.sort", swapped, x)
    assert broken("compat.sort", swapped, x, stable=True) == ["equal elements keep their order"]


def test_a_name_without_a_reason_is_missing_and_lowers_the_share():
    name_coverage = SimpleNamespace(**runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "coverage.py")))
    reasons = name_coverage.Reasons("paddle", {}, {"a constant": "pi"}, {"no kernel": "fast"})
    public = {"paddle.sin", "paddle.pi", "paddle.fast", "paddle.new"}
    counted = name_coverage.count(public, {"paddle.sin", "paddle.private"}, reasons)
    assert counted.missing == {"paddle.new"}
    assert counted.row("all").split() == ["all", "4", "3", "1", "33.3%"]
