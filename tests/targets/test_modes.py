import shutil

import pytest
from target_kit import fails_only_with_the_fault, needs, session

TANH = 'tanh(Tensor([5],"float32"), )'


def compiled(result):
    return not any("not compiled" in note for note in result.notes)


@needs("paddle")
def test_paddle_compiles_and_a_fault_of_the_static_program_is_caught():
    with session(target="faulty_targets:Paddle", mode="compiled") as run:
        assert run.engine.target.details["compiler"].startswith("to_static")
        wrong, method, no_kernel, in_place, dynamic = run(
            f"paddle.{TANH}",
            'paddle.Tensor.__mul__(Tensor([2, 3],"float32"), Tensor([3],"float32"), )',
            'paddle.nonzero(Tensor([2],"float16"), )',
            'paddle.sin_(Tensor([3],"float32"), )',
            'paddle.Tensor.tolist(Tensor([3],"int64"), )',
        )
        script = run.script(f"paddle.{TANH}")
    assert wrong.verdict == "mismatch" and compiled(wrong)
    assert method.verdict == "pass" and compiled(method) and "gradient" in method.aspects
    assert no_kernel.verdict in ("unsupported", "pass")
    assert in_place.verdict == dynamic.verdict == "pass"
    assert not compiled(in_place) and not compiled(dynamic)
    fails_only_with_the_fault(script, "plant_in_paddle")


@needs("paddle")
def test_paddle_says_that_autocast_does_nothing_on_the_cpu():
    with session(target="faulty_targets:Paddle", mode="amp") as run:
        product, tanh = run('paddle.matmul(Tensor([2, 3],"float32"), Tensor([3, 2],"float32"), )', f"paddle.{TANH}")
    assert product.verdict == "pass" and product.notes == ["autocast changed nothing in this call"]
    assert tanh.verdict == "pass"  # the planted fault is in the compiled path alone


@needs("jax")
def test_jax_compiles_and_a_fault_under_jit_is_caught():
    with session(target="faulty_targets:Jax", mode="compiled") as run:
        wrong, right, dynamic = run(
            f"jax.numpy.{TANH}",
            'jax.numpy.multiply(Tensor([2, 3],"complex64"), Tensor([3],"float32"), )',
            'jax.numpy.nonzero(Tensor([4],"float32"), )',
        )
        script, fallback = run.script(f"jax.numpy.{TANH}"), run.script(dynamic.call)
    assert wrong.verdict == "mismatch" and wrong.findings[0].phase == "forward" and compiled(wrong)
    assert right.verdict == "pass" and compiled(right) and "gradient" in right.aspects
    assert dynamic.verdict == "pass" and not compiled(dynamic) and "jit" not in fallback
    fails_only_with_the_fault(script, "plant_in_jax")


@pytest.mark.skipif(not (shutil.which("g++") or shutil.which("clang++")), reason="torch.compile needs a C++ compiler")
def test_torch_compiles_and_a_wrong_lowering_is_caught():
    with session(target="faulty_targets:Torch", mode="compiled") as run:
        wrong, random, constant = run(
            'torch.tanh(Tensor([5],"int32"), )',
            'torch.rand_like(Tensor([5],"float32"), )',
            'torch.numel(Tensor([5],"float32"), )',
        )
        script = run.script(wrong.call)
    assert wrong.verdict == "mismatch" and compiled(wrong)
    assert random.verdict == "pass" and compiled(random)  # Inductor draws other numbers than eager torch
    assert constant.verdict == "pass" and not compiled(constant)
    assert "torch.compile(call, fullgraph=True" in script


def test_autocast_is_judged_at_its_own_precision():
    product = 'torch.bmm(Tensor([2, 3, 40],"float32"), Tensor([2, 40, 3],"float32"), )'
    with session(target="faulty_targets:Torch", mode="amp") as run:
        narrowed = run(
            'torch.mm(Tensor([7, 300],"float32"), Tensor([300, 5],"float32"), )',
            'torch.nn.functional.conv2d(Tensor([1, 2, 5, 5],"float32"), Tensor([3, 2, 3, 3],"float32"), )',
            'torch.nn.functional.mse_loss(Tensor([9],"bfloat16"), Tensor([9],"bfloat16"), )',
            'torch.mm(Tensor([2, 4],"float16"), Tensor([4, 3],"float16"), )',
        )
        untouched, wrong = run(f"torch.{TANH}", product)
        script = run.script(product)
    for result in narrowed:
        assert result.verdict == "pass" and "precision of bfloat16" in result.notes[-1], result
    assert untouched.verdict == "pass" and untouched.notes == ["autocast changed nothing in this call"]
    assert wrong.verdict == "mismatch" and wrong.kinds == ["value"]
    fails_only_with_the_fault(script, "plant_in_autocast")
