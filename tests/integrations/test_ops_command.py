from integration_kit import conformance

PLUGIN = """
import functools
import helpers
from conformance.declare import WIDE, Tensor, because, may_refuse, op

LIMIT = 6

def _check_rank(x):
    may_refuse(x.ndim > LIMIT, f"the rank {x.ndim} is above {LIMIT}")
    _check_rank(x)

def _never_called(x):
    may_refuse(True, "belongs to no answer")

@op(":mine.inner", x=Tensor(WIDE), undefined=because("0 has no sign", lambda a: a.x == 0), either=lambda a: a.x == 1)
def inner(x):
    '''The sign.'''
    may_refuse(not x.numel(), why="x is empty")
    return x.sign()

@inner.as_torch_does("the sign of NaN is NaN")
def _(x):
    return x

def declare(name, check):
    @op(name, x=Tensor(WIDE), axis=lambda d: _never_called(d))
    def answer(x, axis=0):
        check(x)
        helpers.check_dtype(x)
        return inner(x)

declare(":mine.outer", functools.partial(_check_rank))
op(":mine.plain", x=Tensor(WIDE), y=lambda d: _never_called(d))(lambda x, y: x)
"""
HELPERS = """
from conformance import declare

def check_dtype(x):
    declare.may_refuse(x.is_complex(), "x is complex")
"""


def test_ops_shows_what_is_not_judged_and_why(tmp_path):
    (tmp_path / "mine_ops.py").write_text(PLUGIN)
    (tmp_path / "helpers.py").write_text(HELPERS)
    done = conformance(tmp_path, "ops", "mine.*", "--plugin", "mine_ops.py")
    assert done.stdout.splitlines() == [
        "mine.inner  torch         The sign.",
        "    some elements are not judged (undefined): 0 has no sign",
        "    some elements have two right answers (either): no reason is stated",
        "    documented, unlike torch: the sign of NaN is NaN",
        "    may be refused: x is empty",
        "mine.outer  torch",
        "    may be refused: the rank {x.ndim} is above 6",
        "    may be refused: x is complex",
        "    may be refused: x is empty",
        "mine.plain  torch",
    ], done.stderr
    assert len(conformance(tmp_path, "ops", "mine.*", "--plugin", "mine_ops.py", "--brief").stdout.splitlines()) == 3
