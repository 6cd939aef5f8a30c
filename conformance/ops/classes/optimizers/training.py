"""The programs that a sweep of an optimizer, a clipper or a regularizer runs: a few steps on given gradients.

A program has one hard feature, so that a fault in one feature does not hide the faults in the others.
"""

from collections.abc import Callable, Sequence
from typing import Any

from conformance.declare import OMIT, WIDE, Choice, Draw, Drawn, Param
from conformance.model.values import Name, TensorSpec, Value
from conformance.ops.classes.objects import NamedBySteps
from conformance.ops.classes.optimizers.base import MASTER
from conformance.ops.families.common import HALF
from conformance.spec.instances import new
from conformance.spec.step_writer import StepWriter

_FEATURES = (
    *("plain", "zero", "missing", "accumulated", "kept zeros", "small", "long", "empty"),
    *("groups", "resumed", "scheduled", "set_lr", "clipped", "global norm", "frozen", "minimize"),
)
_ARGUMENTS_OF: dict[str, dict[str, Value]] = {
    "master": {"multi_precision": True},
    "master, resumed": {"multi_precision": True},
    "lazy": {"lazy_mode": True},
    "global norm": {"grad_clip": new("nn.ClipGradByGlobalNorm", 1.0)},
    "rescaled": {"rescale_grad": 0.25},
    "scheduled": {"learning_rate": Name("scheduler")},
    "multi-tensor": {"use_multi_tensor": True},
    "multi-tensor, missing": {"use_multi_tensor": True},
}
MASTER_WEIGHTS = ("master", "master, resumed")
_SMALL = 2.0**-10
_CLIPPERS = (new("nn.ClipGradByNorm", 2.0), new("nn.ClipGradByValue", 0.5))
_SCHEDULER = "scheduler = paddle.optimizer.lr.StepDecay(0.5, 1, gamma=0.5)"

Build = Callable[[str, Value], None]  # writes the step that binds an optimizer to a name, given its `parameters`


class Setting(Choice):
    """Its values are exact in float32. Most defaults are not, so a program takes all the defaults or none."""

    def draw(self, d: Draw, name: str) -> Any:
        if d.has_default(name) and d.pick("settings", ("given", "given too", "given again", "defaults")) == "defaults":
            return OMIT
        return d.pick(name, self.options)


class Training:
    def __init__(self, d: Draw, s: StepWriter, feature: str) -> None:
        self._d, self._s, self._feature = d, s, feature
        self._dtype = d.pick("half dtype", HALF) if feature in MASTER_WEIGHTS else d.pick("dtype", WIDE)
        if "use_multi_tensor" in _ARGUMENTS_OF.get(feature, {}):
            self._dtype = "float32"  # its kernels have no float64
        columns = {"long": 67, "empty": 0}.get(feature, d.dim("columns"))
        self._shapes = {"p": (d.dim("rows", (3, 4)), columns), "q": d.pick("shape of q", ((3,), (), (1, 2)))}

    def write(self, build: Build, steps: int, own_group: dict[str, Value]) -> None:
        s, feature = self._s, self._feature
        for name, shape in self._shapes.items():
            is_frozen = feature == "frozen" and name == "q"
            s.add(f"{name} = {{}}", TensorSpec(shape, self._dtype, grad=not is_frozen))
        parameters: Value = [Name("p"), Name("q")]
        if feature == "groups":
            parameters = [{"params": [Name("p")], **own_group}, {"params": [Name("q")]}]
        name = "optimizer"
        build(name, parameters)
        for count in range(steps):
            if count == steps - 1 and feature in ("resumed", "master, resumed", "scheduled"):
                s.add("saved = optimizer.state_dict()")
                name = "resumed"
                build(name, parameters)
                s.add("resumed.set_state_dict(saved)")
            self._give_gradients(count)
            s.add(f"{name}.minimize(loss)" if feature == "minimize" else f"{name}.step()")
            if count < steps - 1:
                self._between_steps()

    def _between_steps(self) -> None:
        s, feature = self._s, self._feature
        if feature == "kept zeros":
            s.add("optimizer.clear_grad()")
        elif feature != "accumulated":
            s.add("optimizer.clear_grad(set_to_zero=False)")
        if feature == "scheduled":
            s.add("scheduler.step()")
        if feature == "set_lr":
            s.add("optimizer.set_lr(0.25)")

    def _give_gradients(self, count: int) -> None:
        s, feature, dtype = self._s, self._feature, self._dtype
        rows, columns = self._shapes["p"]
        bounds = None
        if feature == "small":  # beside these, it shows where epsilon stands in the formula
            bounds = (-_SMALL, _SMALL)
        if feature == "zero" and count != 1:
            bounds = (0, 0)
        if feature in ("sparse", "lazy"):
            looked_up = TensorSpec((3,), "int64", values=(count % rows, rows - 1, count % rows))
            cotangent = TensorSpec((3, columns), dtype)
            s.add("paddle.nn.functional.embedding({}, p, sparse=True).backward({})", looked_up, cotangent)
        elif feature == "minimize":
            s.add("loss = paddle.sum(p)")
            s.add("loss.backward({})", TensorSpec((), dtype))
        else:
            s.add("p.backward({})", TensorSpec((rows, columns), dtype, range=bounds))
        is_skipped = count == 1 and feature in ("missing", "multi-tensor, missing", "kept zeros")
        if not is_skipped and feature != "frozen":
            s.add("q.backward({})", TensorSpec(self._shapes["q"], dtype, range=bounds))


def optimizer(
    moments: Sequence[str] = (), features: Sequence[str] = (), steps: int = 3, **in_a_group: Value
) -> dict[str, Any]:
    """Keywords for `declared_class`. `features` are those that only some optimizers have, such as "sparse".

    `in_a_group` are settings that one group of parameters may have for itself.
    """

    def train(d: Draw, s: StepWriter) -> None:
        feature = d.pick("feature", (*features, *_FEATURES))
        # A sparse gradient takes another kernel, so it gets more programs than the other features.
        if "sparse" in features and d.rng.random() < 0.15:
            feature = "sparse"
        others = dict(_ARGUMENTS_OF.get(feature, {}))
        if feature == "small" and "epsilon" in s.arguments:
            others["epsilon"] = _SMALL
        if feature == "clipped":
            others["grad_clip"] = d.pick("clipper", _CLIPPERS)

        def build(name: str, parameters: Value) -> None:
            if feature == "scheduled":
                s.add(_SCHEDULER)
            s.build(name, parameters=parameters, **others)

        Training(d, s, feature).write(build, steps, {"learning_rate": 0.5, **in_a_group})

    def kept(a: Any) -> list[str]:
        names = [*moments, MASTER]
        return [*names, "moment2_max"] if getattr(a, "amsgrad", False) else names

    return {"steps": train, "moments": kept, "parameters": NamedBySteps(WIDE), "learning_rate": Setting(0.5, 0.125)}


def _decay(d: Draw) -> Value:
    if d.pick("decays", (False, True)):
        return d.pick("decay", (0.125, 1, new("regularizer.L2Decay", 0.25), new("regularizer.L1Decay", 0.25)))
    return OMIT


DECAY = Drawn(_decay)
BY_FEATURE = Param()  # an argument that only the programs of one feature give
MULTI_TENSOR = ("multi-tensor", "multi-tensor, missing")


def given_as(argument: str) -> Callable[[Draw, StepWriter], None]:
    """The programs of a class whose objects are this argument of an optimizer."""

    def train(d: Draw, s: StepWriter) -> None:
        kind = d.pick("optimizer", ("SGD", "Momentum"))
        feature = d.pick(
            "feature", ("plain", "zero", "missing", "small", "long", "empty", "groups", "sparse", "frozen")
        )
        settings = f"momentum=0.5, {argument}=given" if kind == "Momentum" else f"{argument}=given"

        def build(name: str, parameters: Value) -> None:
            s.build("given")
            s.add(f"{name} = paddle.optimizer.{kind}(0.5, parameters={{}}, {settings})", parameters)

        Training(d, s, feature).write(build, 2, {})

    return train
