"""Elementwise functions and reductions are judged wherever the mathematics gives an answer."""

import math
from pathlib import Path
from types import SimpleNamespace

import mpmath
import numpy as np
import pytest
import torch

import conformance
from conformance.frameworks.registry import declared_names, find_declaration
from conformance.spec.declaration import REQUIRED

INF, NAN = math.inf, math.nan
LARGEST = float(np.finfo(np.float64).max)
LOWEST = -(2**63)


def arguments(declaration, *args, **kwargs):
    return declaration.signature.defaults | dict(zip(declaration.params, args)) | kwargs


def ints(*values, dtype="int64"):
    return np.array(values, dtype)


def floats(*values):
    return np.array(values, "float64")


RIGHT_VALUES = [
    ("std", [floats(1e200, -1e200)], {}, 1.4142135623730951e200),
    ("std", [floats([1e-200, -1e-200], [1, 3])], {"axis": 1}, [1.4142135623730951e-200, 1.4142135623730951]),
    ("var", [floats(1e154, -1e154, 1e154, -1e154)], {"unbiased": False}, 1e308),
    ("mean", [floats(LARGEST, LARGEST)], {}, LARGEST),
    ("nanmean", [floats(LARGEST, NAN, LARGEST)], {}, LARGEST),
    ("cumsum", [floats(LARGEST, LARGEST, -LARGEST)], {}, [LARGEST, INF, LARGEST]),
    ("prod", [floats(1e200, 1e200, 1e-300)], {}, 1e100),
    ("prod", [floats(1e200, 1e200, 0)], {}, 0.0),
    ("cumprod", [floats(1e-200, 1e-200, 1e300)], {}, [1e-200, 0, 1e-100]),
    ("mean", [ints(2**63 - 1, 2**63 - 2)], {}, 2**63 - 2),
    ("mean", [ints(LOWEST, LOWEST + 1)], {}, LOWEST + 1),
    ("sum", [ints(2**63 - 1, 2)], {}, LOWEST + 1),
    ("prod", [ints(65537, 65537, dtype="int32")], {}, 131073),
    ("pow", [ints(3, dtype="int32"), 21], {}, [1870418611]),
    ("gcd", [ints(LOWEST, 6, LOWEST), ints(6, LOWEST, -1)], {}, [2, 2, 1]),
    ("lcm", [ints(LOWEST, -4), ints(0, 6)], {}, [0, 12]),
    ("scale", [ints(4, -6)], {"scale": 0.5}, [2, -3]),
    ("cosh", [floats(*[710.0] * 16)], {}, [1.1169973830808555e308] * 16),
    ("lerp", [floats(1, -LARGEST), floats(INF, LARGEST), floats(0.75, 0.5)], {}, [INF, 0]),
    ("quantile", [floats(1, 2, 3, INF), [0.5, 0.9]], {}, [2.5, INF]),
    ("quantile", [floats(1, 2, INF), 0.5], {}, 2.0),
    ("sin", [ints(2**24 + 1)], {}, [-0.7795636732177778]),  # the integer is first rounded to float32
    ("gammaincc", [floats(1e-18), floats(0.2)], {}, [1.2226505441838931e-18]),
    ("argmax", [floats(2, 5, 5)], {}, 1),
]


@pytest.mark.parametrize(("name", "args", "kwargs", "right"), RIGHT_VALUES)
def test_both_answers_are_right_and_nothing_is_left_open(name, args, kwargs, right):
    declaration = find_declaration(f"paddle.{name}")
    given = arguments(declaration, *args, **kwargs)
    tensors = {key: torch.tensor(value) for key, value in given.items() if isinstance(value, np.ndarray)}
    with np.errstate(all="ignore"):
        by_numpy = declaration.apply(declaration.numpy_answer, given)
        left_open = declaration.leeway.undefined and declaration.leeway.undefined(SimpleNamespace(**given))
    by_torch = declaration.apply(declaration.torch_answer, given | tensors)
    for found in (by_torch.numpy(), np.asarray(getattr(by_numpy, "value", by_numpy))):
        if found.dtype.kind == "i":
            assert found.tolist() == right
        else:
            np.testing.assert_allclose(found, right, rtol=max(1e-14, np.finfo(found.dtype).eps))
    assert not np.any(left_open)


LEFT_OPEN = [
    ("sum", [floats([1, NAN], [1, 2])], {"axis": 1, "dtype": "int32"}, [True, False]),
    ("nansum", [floats([1, NAN], [1, INF])], {"axis": 1, "dtype": "int32"}, [False, True]),
    ("cumsum", [floats(1, 3e9, 2)], {"dtype": "int32"}, [False, True, True]),
    ("gcd", [ints(LOWEST, LOWEST), ints(0, 2)], {}, [True, False]),
    ("lcm", [ints(2**63 - 1, 2**62), ints(1, 3)], {}, [False, True]),
    ("ldexp", [floats(0, 0, INF, INF), floats(INF, -INF, INF, -INF)], {}, [True, False, False, True]),
    ("scale", [ints(3, 4)], {"scale": 0.5}, [True, False]),
    ("isclose", [floats(1.5, 1.5001), floats(1, 1), 0.5, 0.0], {}, [True, False]),
    ("allclose", [floats(1.5, 9), floats(1, 1), 0.5, 0.0], {}, False),
    ("quantile", [np.arange(11.0), [0.3, 0.35]], {"interpolation": "lower"}, [True, False]),
]


@pytest.mark.parametrize(("name", "args", "kwargs", "mask"), LEFT_OPEN)
def test_only_the_elements_with_no_answer_are_left_open(name, args, kwargs, mask):
    declaration = find_declaration(f"paddle.{name}")
    found = declaration.leeway.undefined(SimpleNamespace(**arguments(declaration, *args, **kwargs)))
    assert np.asarray(found).tolist() == mask


@pytest.mark.parametrize(("q", "has_derivative"), [(0.3, False), (0.35, True), (0.5, True)])
def test_a_quantile_has_no_derivative_where_rounding_picks_the_element(q, has_derivative):
    declaration = find_declaration("paddle.nanquantile")
    given = arguments(declaration, np.append(np.arange(11.0), NAN), q, interpolation="midpoint")
    assert declaration.gradients.differentiable(SimpleNamespace(**given)) == has_derivative


RIGHT_GRADIENTS = [
    ("nansum", [1, NAN, 3], lambda function, x: function(x), [1, 0, 1]),
    ("nanmean", [[1, NAN, 3], [NAN] * 3], lambda function, x: function(x, 1), [[0.5, 0, 0.5], [0, 0, 0]]),
    ("nanquantile", [3, NAN, 1], lambda function, x: function(x, 0.25), [0.25, 0, 0.75]),
    ("nanmedian", [[NAN, 2], [NAN, NAN]], lambda function, x: function(x, 1), [[0, 1], [0, 0]]),
    ("std", [1e200, -1e200], lambda function, x: function(x), [0.7071067811865476, -0.7071067811865476]),
    ("atan2", [1e170], lambda function, x: function(x, x.detach()), [5e-171]),
    ("histogram", [1, 3, 5], lambda function, w: function(torch.tensor([0, 1, 9]), 2, 0, 2, w)[1], [0, 1, 0]),
    (
        "histogram",
        [1, 3],
        lambda function, w: function(torch.tensor([0, 3]), 2, 0, 4, w, True)[0],
        [3 / 32, -1 / 32],
    ),
]


@pytest.mark.parametrize(("name", "values", "call", "right"), RIGHT_GRADIENTS)
def test_the_torch_answer_has_the_true_gradient(name, values, call, right):
    x = torch.tensor(values, dtype=torch.float64, requires_grad=True)
    call(find_declaration(f"paddle.{name}"), x).sum().backward()
    np.testing.assert_allclose(x.grad, right, rtol=1e-14)


@pytest.mark.parametrize("api", ["paddle.digamma", "paddle.sinh", "paddle.cosh", "jax.numpy.cbrt"])
def test_a_given_derivative_has_a_derivative(api):
    x = torch.tensor([0.7, -1.4, 2.5], dtype=torch.float64, requires_grad=True)
    assert torch.autograd.gradgradcheck(find_declaration(api), [x])


def test_precise_is_the_same_function_as_the_answer_under_every_name():
    """A borrowed declaration may compute another function than its family, as cbrt and exp2 do."""
    checked = set()
    for api in declared_names("paddle", "jax", "torch"):
        declaration = find_declaration(api)
        if declaration.rounding.precise is None or declaration.effects.writes:
            continue
        required = [name for name, default in declaration.signature.defaults.items() if default is REQUIRED]
        point = 1.3 if "acosh" in api or "arccosh" in api else 0.3
        numbers = dict.fromkeys(required, mpmath.mpf(point))
        tensors = dict.fromkeys(required, torch.tensor([point], dtype=torch.float64))
        precise = declaration.apply(declaration.rounding.precise, arguments(declaration, **numbers))
        answer = declaration.apply(declaration.torch_answer, arguments(declaration, **tensors))
        assert float(precise) == pytest.approx(answer.item(), rel=1e-12), api
        checked.add(api)
    assert {"paddle.expm1", "jax.numpy.expm1", "torch.expm1", "torch.logit"} <= checked


SAMPLERS = [
    ("randn", {"size": ([50],)}),
    ("normal", {"mean": 2.0, "std": 3.0, "size": (50,)}),
    ("binomial", {"count": np.full(50, 9.0), "prob": np.full(50, 0.5)}),
    ("randint", {"args": (-3, 4, (50,))}),
    ("Tensor.exponential_", {"x": np.ones(50)}),
    ("Tensor.geometric_", {"x": np.ones(50), "probs": 0.3}),
    ("Tensor.random_", {"self": np.ones(50), "to": 7}),
    ("dropout", {"x": np.ones(50), "p": 0.5, "training": True}),
    ("nn.functional.fractional_max_pool2d", {"input": np.eye(6)[None], "kernel_size": 2, "output_ratio": (0.5, 0.5)}),
]


@pytest.mark.parametrize(("name", "given"), SAMPLERS)
def test_a_torch_sampler_is_held_to_its_law(name, given):
    declaration = find_declaration(f"torch.{name}")
    given = arguments(declaration, **given)
    tensors = {key: torch.tensor(value) for key, value in given.items() if isinstance(value, np.ndarray)}
    torch.manual_seed(0)
    sample = declaration.apply(declaration.torch_answer, given | tensors).numpy()

    def is_lawful(sample):
        return all(map(np.all, declaration.choices.properties([sample], SimpleNamespace(**given)).values()))

    assert is_lawful(sample)
    assert not is_lawful(np.full_like(sample, 12345))


def vector(values, dtype="float32"):
    return f'Tensor([{values.count(",") + 1}],"{dtype}",values=[{values}])'


def test_planted_wrong_answers_fail():
    with_nan = vector("1,nan,3,4")
    wrong_values = [
        f"argmax({vector('2,5,5')}, )",
        f"argmin({vector('2,5,2')}, )",
        f"std({vector('1e20,2e20,4e20')}, )",
        f"std({vector('1e200,2e200,4e200', 'float64')}, )",
        f"mean({vector('2147483647,2147483647', 'int32')}, )",
        f"prod({vector('1e30,1e30,1e-30,1e-30')}, )",
        f"cumprod({vector('1e-30,1e-30,1e30')}, 0, )",
        f"pow({vector('3', 'int32')}, 21, )",
        'sum(Tensor([2, 2],"float32",values=[1,nan,1,2]), 1, "int32", )',
        f'cumsum({vector("1,nan")}, 0, "int32", )',
        f"quantile({vector('1,2,3,inf')}, 0.5, )",
        f"histogram({vector('2,2,2')}, 4, )",
    ]
    wrong_gradients = [
        f"nansum({with_nan}, )",
        f"nanmean({with_nan}, )",
        f"nanmedian({with_nan}, )",
        f"nanquantile({with_nan}, 0.25, )",
        f"topk({vector('1,4,2')}, 2, sorted=False, )",
    ]
    target = f"{Path(__file__).with_name('planted_arithmetic.py')}:Planted"
    calls = [f"paddle.{call}" for call in wrong_values + wrong_gradients]
    results = conformance.run_cases(calls=calls, target=target, jobs=1)
    found = {
        call: (result.verdict, [item.phase for item in result.findings][:1]) for call, result in zip(calls, results)
    }
    phases = ["forward"] * len(wrong_values) + ["backward"] * len(wrong_gradients)
    assert found == {call: ("mismatch", [phase]) for call, phase in zip(calls, phases)}
