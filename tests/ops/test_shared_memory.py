"""The oracle's model of which results are views."""

import pytest
import torch

from conformance.frameworks.registry import find_declaration
from conformance.oracles import torch_memory
from conformance.spec.sharing import Sharing


@pytest.mark.parametrize("copies", [False, True])
def test_each_result_is_a_view_of_the_operand_that_it_comes_from(monkeypatch, copies):
    monkeypatch.setattr(torch_memory, "sharing_of", lambda *_: Sharing.VIEW)
    declaration, x, y = find_declaration("paddle.atleast_2d"), torch.zeros(2), torch.ones(3)

    def answer(args):
        return [result.clone() if copies else result for result in declaration.apply(declaration, args)]

    results = torch_memory.Memory().call(declaration, {"inputs": (x, y, 1.0)}, answer, {})
    for value, result in enumerate(results, 5):
        result.fill_(value)
    assert (x.tolist(), y.tolist()) == ([5, 5], [6, 6, 6])
