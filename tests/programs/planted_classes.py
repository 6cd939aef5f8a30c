"""Real Paddle, with one fault or one correct rewrite at a time. The file that PLANTED_CHOICE names says which."""

import math
import os
from contextlib import ExitStack
from pathlib import Path
from unittest.mock import patch

from conformance.frameworks.paddle.target import PaddleTarget

# By name: the API whose sweep is to find it, the attribute to replace, and a function of it and its arguments.
FAULTS = {}
REWRITES = {}


def planting(table, api, attribute=""):
    def plant(function):
        table[function.__name__] = f"paddle.{api}", f"paddle.{attribute or api}", function
        return function

    return plant


def fault(api, attribute=""):
    return planting(FAULTS, api, attribute)


def rewrite(api, attribute):
    return planting(REWRITES, api, attribute)


class Paddle(PaddleTarget):
    patches, chosen = ExitStack(), ""

    def objects(self):
        name = Path(os.environ["PLANTED_CHOICE"]).read_text()
        if name != self.chosen:
            self.patches.close()
            self.chosen = name
            if name:
                self.plant(*(FAULTS | REWRITES)[name][1:])
        return super().objects()

    def plant(self, attribute, function):
        globals()["paddle"] = self.paddle
        owner, _, name = attribute.rpartition(".")
        owner = self.paddle if owner == "paddle" else self.resolve(owner)
        real = getattr(owner, name)
        self.patches.enter_context(patch.object(owner, name, lambda *args, **kwargs: function(real, *args, **kwargs)))


paddle = None


@fault("nn.Linear", "nn.Linear.forward")
def bias_gets_no_gradient(real, self, x):
    y = paddle.matmul(x, self.weight)
    return y if self.bias is None else y + self.bias.detach()


@fault("nn.Linear", "nn.Linear.forward")
def wrong_with_a_frozen_weight(real, self, x):
    y = real(self, x)
    return 2 * y - y.detach() if self.weight.stop_gradient else y


@fault("nn.Linear", "nn.Linear.set_state_dict")
def loads_no_bias(real, self, state):
    return real(self, {"weight": state["weight"], "bias": self.bias} if "bias" in state else state)


@fault("nn.BatchNorm2D", "nn.BatchNorm2D.forward")
def tracks_in_eval_mode(real, self, x):
    y = real(self, x)
    if not self.training:
        self._mean.set_value(self._mean * 0.999)
    return y


@fault("nn.BatchNorm2D", "nn.BatchNorm2D.forward")
def tracks_only_the_first_batch(real, self, x):
    y = real(self, x)
    self._momentum = 1.0
    return y


@fault("nn.Dropout", "nn.Dropout.eval")
def drops_in_eval_mode(real, self):
    return self


@fault("nn.GroupNorm", "nn.GroupNorm.forward")
def ignores_epsilon(real, self, x):
    self._epsilon = 1e-5
    return real(self, x)


@fault("nn.LSTMCell", "nn.LSTMCell.forward")
def ignores_the_given_cell_state(real, self, inputs, states=None):
    return real(self, inputs, states and (states[0], 0 * states[1]))


@fault("optimizer.SGD", "optimizer.SGD.step")
def ignores_the_rate_of_a_group(real, self):
    for parameter in (item for group in self._param_groups if isinstance(group, dict) for item in group["params"]):
        parameter.optimize_attr["learning_rate"] = 1.0
    real(self)


@fault("optimizer.SGD", "nn.ClipGradByGlobalNorm._dygraph_clip")
def clips_each_gradient_alone(real, self, pairs):
    return [clipped for pair in pairs for clipped in real(self, [pair])]


@fault("optimizer.Adam", "optimizer.Adam.set_state_dict")
def loads_no_moments(real, self, state):
    pass


@fault("optimizer.lr.StepDecay", "optimizer.lr.StepDecay.get_lr")
def decays_an_epoch_early(real, self):
    return self.base_lr * self.gamma ** ((self.last_epoch + 1) // self.step_size)


@fault("optimizer.lr.ExponentialDecay", "optimizer.lr.ExponentialDecay.set_state_dict")
def loads_only_the_rate(real, self, state):
    self.last_lr = state["last_lr"]


@fault("distribution.Normal", "distribution.Normal.sample")
def samples_are_too_wide(real, self, shape=()):
    return self.loc + 1.1 * (real(self, shape) - self.loc)


@fault("distribution.Normal", "distribution.Normal.kl_divergence")
def divergence_is_reversed(real, self, other):
    return real(other, self)


@fault("nn.initializer.XavierUniform", "nn.initializer.XavierUniform._compute_fans")
def fans_leave_out_the_window(real, self, parameter):
    return tuple(parameter.shape[:2]) if len(parameter.shape) > 2 else real(self, parameter)


@fault("reshape")
def reshape_copies(real, *args, **kwargs):
    return real(*args, **kwargs).clone()


@fault("clone")
def clone_shares(real, x):
    return x.detach()


@fault("Tensor.scale_")
def writes_to_a_copy_of_a_strided_view(real, x, *args, **kwargs):
    return real(x if x.is_contiguous() else x.contiguous(), *args, **kwargs)


@fault("Tensor.add_")
def reads_what_it_has_written(real, x, y, **kwargs):
    real(x, y, **kwargs)
    return real(x, y, **kwargs) if x is y else x


@fault("Tensor.__getitem__")
def indexing_copies(real, x, item):
    return real(x, item).clone()


@rewrite("nn.Linear", "nn.Linear.forward")
def linear_by_sums(real, self, x):
    if x.dtype not in (paddle.float32, paddle.float64) or not x.size or not self.weight.size:
        return real(self, x)
    y = paddle.matmul(x.flip(-1), self.weight.flip(0))
    return y if self.bias is None else self.bias + y


@rewrite("nn.LSTMCell", "nn.LSTMCell.forward")
def cell_with_one_product(real, self, inputs, states=None):
    if not inputs.size:
        return real(self, inputs, states)
    hidden, cell = states or self.get_initial_states(inputs, self.state_shape)
    gates = paddle.concat([inputs, hidden], 1) @ paddle.concat([self.weight_ih, self.weight_hh], 1).T
    for bias in (self.bias_hh, self.bias_ih):
        gates = gates if bias is None else gates + bias
    admit, forget, candidate, emit = gates.chunk(4, 1)
    cell = admit.sigmoid() * candidate.tanh() + cell * forget.sigmoid()
    hidden = cell.tanh() * emit.sigmoid()
    if getattr(self, "proj_size", 0):
        hidden = hidden @ self.weight_ho
    return hidden, (hidden, cell)


@rewrite("optimizer.lr.StepDecay", "optimizer.lr.StepDecay.get_lr")
def decay_by_repeated_products(real, self):
    return math.prod([self.base_lr, *[self.gamma] * (self.last_epoch // self.step_size)])


@rewrite("distribution.Normal", "distribution.Normal.entropy")
def entropy_from_the_variance(real, self):
    if self.scale.is_complex():
        return real(self)
    return 0.5 * paddle.log(2 * math.pi * math.e * self.scale * self.scale) + paddle.zeros_like(self.loc)


@rewrite("optimizer.SGD", "optimizer.SGD._append_optimize_op")
def descent_by_tensors(real, self, block, pair):
    parameter, gradient = pair["params"] if isinstance(pair, dict) else pair
    if gradient.is_selected_rows() or parameter.dtype not in (paddle.float32, paddle.float64):
        return real(self, block, pair)
    rate = self.get_lr() * parameter.optimize_attr["learning_rate"]
    parameter.set_value(parameter - gradient.reshape(parameter.shape) * paddle.full([], rate, parameter.dtype))
    return None
