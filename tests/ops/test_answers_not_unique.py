"""Every right answer passes and every wrong one fails, where an API has more than one."""

import numpy as np
import pytest
from judge_kit import prepared, report_on

from conformance.cases.line import parse_line
from conformance.model.outcome import Outcome
from conformance.oracles.numpy_oracle import NUMPY

TIED = 'Tensor([6],"float32",values=[2,5,5,1,5,2])'
TALL, SQUARE = 'Tensor([5,3],"float32")', 'Tensor([4,4],"float32")'
N = 20_000


def judged(line, change, seed=0):
    call = prepared(parse_line(f"paddle.{line}"), seed)
    answer = NUMPY.evaluate(call)
    expected = answer.outcome
    outputs = [np.asarray(new).astype(old.dtype) for new, old in zip(change(*expected.outputs), expected.outputs)]
    report = report_on(call, Outcome(expected.structure, outputs), answer)
    assert not report.doubts
    return [fault.finding.message for fault in report.faults]


RIGHT = [
    (f"topk({TIED}, 2)", lambda values, indices: (values, [4, 1])),
    (f"topk({TIED}, 4, sorted=False)", lambda values, indices: (values[::-1], indices[::-1])),
    (f"argsort({TIED})", lambda order: ([3, 5, 0, 4, 1, 2],)),
    (f"kthvalue({TIED}, 2)", lambda value, index: (value, 5)),
    ('mode(Tensor([4],"int64",values=[7,3,3,7]))', lambda value, index: (7, 0)),
    (f"unique({TIED}, True)", lambda values, first: (values, [3, 5, 4])),
    (f"linalg.svd({TALL})", lambda u, s, vh: (-u, s, -vh)),
    (f"linalg.qr({TALL})", lambda q, r: (-q, -r)),
    (f"linalg.eigh({SQUARE})", lambda w, v: (w, v * [1, -1, 1, -1])),
    (f"linalg.eig({SQUARE})", lambda w, v: (w[::-1], 1j * v[:, ::-1])),
    (f"linalg.svd_lowrank({TALL}, 2)", lambda u, s, v: (-u, s, -v)),
]
WRONG = [
    (f"topk({TIED}, 2)", lambda values, indices: (values, [1, 1])),
    (f"topk({TIED}, 2)", lambda values, indices: (values, [1, 0])),
    (f"topk({TIED}, 2)", lambda values, indices: (values, [1, -2])),
    (f"topk({TIED}, 4)", lambda values, indices: (values[::-1], indices[::-1])),
    (f"topk({TIED}, 2, sorted=False)", lambda values, indices: ([5, 2], [1, 0])),
    (f"argsort({TIED}, stable=True)", lambda order: ([3, 5, 0, 4, 1, 2],)),
    (f"argmax({TIED})", lambda index: (0,)),
    (f"argmax({TIED})", lambda index: (4,)),
    (f"mode({TIED})", lambda value, index: (2, 0)),
    (f"unique({TIED}, True)", lambda values, first: (values, [3, 1, 0])),
    (f"linalg.svd({TALL})", lambda u, s, vh: (-u, s, vh)),
    (f"linalg.svd({TALL})", lambda u, s, vh: (u * 1.001, s, vh / 1.001)),
    (f"linalg.svd({TALL})", lambda u, s, vh: (u[:, ::-1], s[::-1], vh[::-1])),
    (f"linalg.qr({TALL})", lambda q, r: (q[:, ::-1], r[::-1])),
    (f"linalg.eigh({SQUARE})", lambda w, v: (w, v.T)),
    (f"linalg.eig({SQUARE})", lambda w, v: (w[::-1], v)),
    (f"linalg.lu({SQUARE})", lambda packed, pivots: (packed, pivots - 1)),
    (f"linalg.svd_lowrank({TALL}, 2)", lambda u, s, v: (u, s * 1.001, v)),
    (f"rand([{N}])", lambda x: (x * 0.9,)),
    (f"rand([{N}])", lambda x: (np.r_[x[1:], 1],)),
    (f"rand([{N}])", lambda x: (np.sort(x),)),
    (f"randn([{N}])", lambda x: (x * 1.1,)),
    (f"randn([{N}])", lambda x: (np.r_[x[1:], np.nan],)),
    (f"randint(0, 5, [{N}])", lambda x: (np.minimum(x, 3),)),
    ("randperm(50)", lambda x: (np.arange(50),)),
    (f'bernoulli(Tensor([{N}],"float32"))', lambda x: (x[::-1],)),
    (f'poisson(Tensor([{N}],"float32"))', lambda x: (x + 1,)),
    ('multinomial(Tensor([3],"float32",values=[1,0,1]), 9, True)', lambda x: (np.r_[x[1:], 1],)),
    ('multinomial(Tensor([9],"float32"), 3)', lambda x: (x[[0, 1, 0]],)),
]


@pytest.mark.parametrize(("line", "change"), RIGHT, ids=[line for line, _ in RIGHT])
def test_another_right_answer_passes(line, change):
    assert judged(line, change) == []


@pytest.mark.parametrize(("line", "change"), WRONG, ids=[line for line, _ in WRONG])
def test_a_wrong_answer_fails(line, change):
    assert judged(line, lambda *outputs: outputs) == []
    assert judged(line, change)


@pytest.mark.parametrize("size", [1, 7, 300, N])
@pytest.mark.parametrize(
    ("line", "draw"),
    [
        ('randn([{}], "bfloat16")', lambda rng, size: rng.standard_normal(size)),
        ("uniform([{}], min=1000.0, max=1001.0)", lambda rng, size: rng.uniform(1000, 1001, size)),
        ("randint(-2, 3, [{}])", lambda rng, size: rng.integers(-2, 3, size)),
        ("randperm({})", lambda rng, size: rng.permutation(size)),
    ],
)
def test_right_generators_pass_at_every_size(line, draw, size):
    rng = np.random.default_rng(size)
    for seed in range(10):
        assert judged(line.format(size), lambda _: (draw(rng, size),), seed) == []


@pytest.mark.parametrize("size", [32, 300, N])
def test_a_right_cauchy_generator_passes_once_there_are_enough_draws(size):
    rng = np.random.default_rng(size)
    line = f'Tensor.cauchy_(Tensor([{size}],"float32"))'
    for seed in range(10):
        assert judged(line, lambda _: (rng.standard_cauchy(size),), seed) == []
