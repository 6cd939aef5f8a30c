"""Which APIs the patterns of `sweep` choose. Plug-ins change the registry, so each test has a process of its own."""

import json
import subprocess
import sys

PROGRAM = """
import json, sys
from conformance.declare import Tensor, op
from conformance.frameworks.framework import Framework
from conformance.frameworks.registry import add_framework
from conformance.frameworks.target import Target
from conformance.session.sweeping import matching

op(":my_ops.fused_cumsum", x=Tensor())(lambda x: x)
add_framework(Framework("tiny", Target, declare=lambda: op(":tiny.cumsum :tiny.oddity", x=Tensor())(lambda x: x)))
print(json.dumps([matching([pattern], *framework) for pattern, *framework in json.loads(sys.argv[1])]))
"""


def test_patterns_reach_a_plug_ins_functions_and_an_outside_framework():
    asked = [["my_ops.*"], ["*.fused_cumsum"], ["tiny.cum*"], ["*.oddity"], ["cumsum"], ["cumsum", "tiny"]]
    printed = subprocess.run([sys.executable, "-c", PROGRAM, json.dumps(asked)], stdout=subprocess.PIPE, check=True)
    assert json.loads(printed.stdout) == [
        ["my_ops.fused_cumsum"],
        ["my_ops.fused_cumsum"],
        ["tiny.cumsum"],
        ["tiny.oddity"],
        ["paddle.cumsum"],
        ["tiny.cumsum"],
    ]
