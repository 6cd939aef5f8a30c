"""The oracle's side of a distribution: one of torch's, with Paddle's members."""

from collections.abc import Callable, Sequence
from types import SimpleNamespace
from typing import Any, ClassVar

from conformance.declare import Array, Unspecified, dtype_of, may_refuse, require, require_broadcast, torch
from conformance.ops.families.sampling.evidence import Facts
from conformance.spec.instances import Instance
from conformance.spec.lazy import LazyModule

stats: Any = LazyModule("scipy.stats")
laws: Any = LazyModule("torch.distributions")


def as_tensors(*values: Any) -> list[Array]:
    """Numbers and lists take the dtype of a tensor among them, or else the default one."""
    given = [value for value in values if torch.is_tensor(value)]
    may_refuse(0 < len(given) < len(values), "the documentation does not say that tensors and numbers may be mixed")
    if len({value.dtype for value in given}) > 1:
        raise Unspecified("the documentation gives no dtype for parameters of different dtypes")
    dtype = given[0].dtype if given else torch.get_default_dtype()
    return [value if torch.is_tensor(value) else torch.tensor(value, dtype=dtype) for value in values]


def one_dimensional(parameter: Any) -> Any:
    """Some classes are documented to take a number as a 1-D tensor."""
    return [parameter] if isinstance(parameter, int | float) else parameter


def holds(condition: Array, what: str) -> None:
    """Paddle promises no error for a parameter or a value that is out of its range, and no answer either."""
    if not torch.as_tensor(condition).all():
        raise Unspecified(f"the documentation has an answer only where {what}")


def summed(values: Array, axes: int) -> Array:
    """Over the last few axes, which may be none."""
    return values.sum(list(range(-axes, 0))) if axes else values


def digamma(x: Array) -> Array:
    """With a derivative that is right to the last digits of float64. torch's own has about nine."""
    fixed = x.detach()
    return fixed.digamma() + (x - fixed) * torch.special.zeta(2, fixed)


def dirichlet_entropy(concentration: Array) -> Array:
    total = concentration.sum(-1)
    of_the_parts = (concentration.lgamma() - (concentration - 1) * digamma(concentration)).sum(-1)
    return of_the_parts - total.lgamma() + (total - concentration.shape[-1]) * digamma(total)


def dirichlet_divergence(own: Array, other: Array) -> Array:
    """From the two concentrations."""
    mean_logs = digamma(own) - digamma(own.sum(-1, keepdim=True))
    of_the_parts = (other.lgamma() - own.lgamma() + (own - other) * mean_logs).sum(-1)
    return of_the_parts + own.sum(-1).lgamma() - other.sum(-1).lgamma()


class Distribution(Instance):
    """A subclass calls `start` in its `__init__`. `family` says which of these members Paddle's class has."""

    # Whether a sample can have come from the distribution with these arguments, which are NumPy arrays.
    facts_of: ClassVar[Callable[[Array, Any, str], Facts]]

    def start(self, kind: Any, **parameters: Any) -> list[Array]:
        """`kind` is torch's class, whose arguments come in the same order. Returns them broadcast together."""
        tensors = as_tensors(*parameters.values())
        require_broadcast(*[tensor.shape for tensor in tensors])
        tensors = list(torch.broadcast_tensors(*tensors))
        self.adopt(kind(*tensors, validate_args=False), **dict(zip(parameters, tensors)))
        for (name, constraint), tensor in self._constraints():
            holds(not tensor.numel() or constraint.check(tensor), f"{name} is in its range")
        return tensors

    def adopt(self, law: Any, **parameters: Any) -> None:
        self.law, self.given = law, parameters
        self.dtype = next(value.dtype for value in parameters.values() if torch.is_tensor(value))

    def _constraints(self) -> list[tuple[tuple[str, Any], Array]]:
        return [(item, self.given[item[0]]) for item in self.law.arg_constraints.items() if item[0] in self.given]

    def facts(self, sample: Array, dtype: str) -> Facts:
        """For a distribution that is built on this one."""
        arrays = {name: _as_array(value) for name, value in self.given.items()}
        return type(self).facts_of(sample, SimpleNamespace(**arrays), dtype)

    def point(self, value: Any) -> Array:
        """A member's argument, which must go with the parameters."""
        if not torch.is_tensor(value):
            value = torch.tensor(value, dtype=self.dtype)
        if value.dtype != self.dtype:
            raise Unspecified(f"the documentation gives no dtype for a {dtype_of(value)} value with these parameters")
        events = len(self.event_shape())
        if value.ndim < events or tuple(value.shape[value.ndim - events :]) != self.event_shape():
            raise Unspecified("the value's last axes are not those of an event")
        require_broadcast(value.shape[: value.ndim - events], self.batch_shape())
        return value

    def supported(self, value: Any) -> Array:
        value = self.point(value)
        holds(self.law.support.check(value), "the value is in the support")
        return value

    def batch_shape(self) -> tuple[int, ...]:
        return tuple(self.law.batch_shape)

    def event_shape(self) -> tuple[int, ...]:
        return tuple(self.law.event_shape)

    def mean(self) -> Array:
        return self.law.mean.clone()

    def variance(self) -> Array:
        return self.law.variance.clone()

    def stddev(self) -> Array:
        return self.law.stddev.clone()

    def entropy(self) -> Array:
        return self.law.entropy()

    def log_prob(self, value: Array) -> Array:
        return self.law.log_prob(self.supported(value))

    def prob(self, value: Array) -> Array:
        return self.log_prob(value).exp()

    def probs(self, value: Array) -> Array:
        return self.prob(value)

    def cdf(self, value: Array) -> Array:
        return self.law.cdf(self.supported(value))

    def icdf(self, value: Array) -> Array:
        holds((value >= 0) & (value <= 1), "the value is a probability")
        return self.law.icdf(self.point(value))

    def kl_divergence(self, other: Any) -> Array:
        require(isinstance(other, Distribution), "other must be a distribution")
        if type(other) is not type(self) or other.dtype != self.dtype or other.event_shape() != self.event_shape():
            raise Unspecified("the divergence is modelled only between distributions of one class, dtype and event")
        require_broadcast(self.batch_shape(), other.batch_shape())
        may_refuse(other.batch_shape() != self.batch_shape(), "the documentation does not say that batches broadcast")
        return self.divergence(other)

    def divergence(self, other: Any) -> Array:
        return laws.kl_divergence(self.law, other.law)

    def sample(self, shape: Sequence[int] = ()) -> Array:
        """Only the dtype and the shape of this draw are used."""
        return torch.zeros([*shape, *self.batch_shape(), *self.event_shape()], dtype=self.dtype)

    def rsample(self, shape: Sequence[int] = ()) -> Array:
        return self.law.rsample(torch.Size(shape))


def _as_array(value: Any) -> Any:
    return value.detach().double().numpy() if torch.is_tensor(value) else value
