"""Layers without a single right answer are judged by properties, which must accept right answers and only those."""

from types import SimpleNamespace

import numpy as np
import pytest

from conformance.frameworks.registry import find_declaration

RNG = np.random.default_rng(0)
MATRIX = RNG.uniform(-3, 3, (4000, 4))
IMAGES = RNG.uniform(-3, 3, (40, 10, 7, 7))


def answer(name, x, **given):
    """The NumPy answer's outputs, and the arguments as hooks get them."""
    declaration = find_declaration(f"paddle.nn.functional.{name}")
    args = declaration.signature.defaults | {"x": x} | given
    np.random.seed(0)
    result = declaration.apply(declaration.numpy_answer, args)
    outputs = [result[0], result[1].value] if isinstance(result, tuple) else [result]
    return outputs, SimpleNamespace(**args)


def broken(name, outputs, a):
    found = find_declaration(f"paddle.nn.functional.{name}").comparison.properties(outputs, a)
    return [statement for statement, holds in found.items() if not np.all(holds)]


@pytest.mark.parametrize(
    ("name", "x", "given", "other", "instead"),
    [
        ("dropout", MATRIX, {"p": 0.25}, "dropout", {"mode": "downscale_in_infer"}),
        ("dropout", MATRIX, {"p": 0.25, "mode": "downscale_in_infer"}, "dropout", {"p": 0.3}),
        ("dropout", MATRIX, {"axis": 0}, "dropout", {"axis": None}),
        ("dropout2d", IMAGES, {}, "dropout", {}),
        ("alpha_dropout", MATRIX, {}, "dropout", {}),
        ("feature_alpha_dropout", IMAGES, {}, "alpha_dropout", {}),
        ("rrelu", MATRIX, {}, "rrelu", {"training": False}),
        ("rrelu", MATRIX, {}, "rrelu", {"upper": 0.4}),
        ("gumbel_softmax", MATRIX, {}, "softmax", {}),
        ("gumbel_softmax", MATRIX, {}, "gumbel_softmax", {"temperature": 2.0}),
        ("gumbel_softmax", MATRIX, {"hard": True}, "gumbel_softmax", {"hard": False}),
        ("fractional_max_pool2d", IMAGES, {"output_size": 3}, "adaptive_avg_pool2d", {}),
    ],
)
def test_the_answer_to_a_neighbouring_call_is_refused(name, x, given, other, instead):
    right, a = answer(name, x, **given)
    assert not broken(name, right, a)
    assert broken(name, answer(other, x, **given | instead)[0], a)


def test_a_mask_may_name_any_tie_of_its_own_window():
    (values, _), a = answer("max_pool1d", np.array([[[5.0, 5.0, 5.0, 1.0]]]), kernel_size=2, return_mask=True)

    def faults(*mask):
        return broken("max_pool1d", [values, np.array([[mask]])], a)

    assert not faults(0, 2)
    assert not faults(1, 2)
    assert faults(2, 2) == ["each index lies in its window"]
    assert faults(0, 3) == ["each index holds its window's result"]
