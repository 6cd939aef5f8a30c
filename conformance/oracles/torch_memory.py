"""Which of the oracle's tensors share memory: those that the documentation says do, and no others."""

from collections.abc import Callable
from typing import Any

from conformance.model.values import map_leaves
from conformance.oracles.torch_tensors import TorchTensor
from conformance.spec.declaration import Declaration
from conformance.spec.lazy import torch
from conformance.spec.rules import Invalid, Unspecified, may_refuse
from conformance.spec.sharing import Sharing, own_view, sharing_of

Arguments = dict[str, Any]


class Memory:
    def __init__(self) -> None:
        self._open: dict[int, str] = {}  # by storage: why nobody knows what else a write to it reaches
        self._saved: set[int] = set()  # storages that a backward pass may need as they were
        self._kept: list[TorchTensor] = []  # so that no address is used twice

    def call(
        self, declaration: Declaration, args: Arguments, answer: Callable[[Arguments], Any], bound: Arguments
    ) -> Any:
        """`answer` computes the result. `bound` holds the program's names, since a call may reshape one in place."""
        effects = declaration.effects
        if effects.writes and declaration.changes(args) and args[effects.writes] is not None:
            return self._in_place(declaration, args, answer, bound)
        sharing = sharing_of(declaration.name, args)
        operands = _tensors_in(args)
        if sharing is Sharing.VIEW and operands:
            return self._view(declaration, args, answer)
        # The answer works on copies, so that its own backward pass survives any later write.
        copies = map_leaves(args, _copy)
        result = answer(copies)
        outputs = _tensors_in(result)
        if sharing is not Sharing.COPY:
            for output in outputs:
                for operand, copy in zip(operands, _tensors_in(copies)):
                    if _storage(output) == _storage(copy) or _are_equal(output, copy):
                        self._may_share(operand, output, f"{declaration.name} may return a view or a copy")
        apart = map_leaves(result, _copy)
        for output, new in zip(outputs, _tensors_in(apart)):
            if _storage(output) in self._open:
                self.leave_open(new, self._open[_storage(output)])
            if output.requires_grad:
                self._note_saved([new, *operands])
        return apart

    def _view(self, declaration: Declaration, args: Arguments, answer: Callable[[Arguments], Any]) -> Any:
        """Each result is a view of the operand that it comes from."""
        result, operands = answer(args), _tensors_in(args)
        if (view := own_view(declaration.name)) and result.numel() and operands[0].is_contiguous():
            return view(operands[0], result, args)
        storages = set(map(_storage, operands))
        if all(_storage(output) in storages for output in _tensors_in(result) if output.numel()):
            return result
        # An answer is free to copy. Applied to the elements' addresses, it says where each one came from.
        origins = iter(_origins(args, answer))

        def as_view(leaf: Any) -> Any:
            if not torch.is_tensor(leaf):
                return leaf
            base, places = next(origins)
            if base is None:
                return leaf
            view = _view_at(base, places) if leaf.dtype == base.dtype else None
            if view is None:
                self._may_share(base, leaf, f"no strides give the result of {declaration.name}, so it may be a copy")
            return leaf if view is None else view

        return map_leaves(result, as_view)

    def _in_place(
        self, declaration: Declaration, args: Arguments, answer: Callable[[Arguments], Any], bound: Arguments
    ) -> Any:
        assert declaration.effects.writes is not None
        receiver = args[declaration.effects.writes]
        if not torch.is_tensor(receiver):
            raise Unspecified(f"{declaration.name} is given no single tensor to write to")
        if declaration.effects.reshapes:
            return self._reshape(declaration, receiver, answer(args), bound)
        others = [item for item in _tensors_in(args) if item is not receiver]
        overlaps = any(_storage(item) == _storage(receiver) for item in others)
        may_refuse(overlaps, "an operand shares memory with the tensor that is written")
        result = answer(map_leaves(args, _copy))
        first, *rest = result if isinstance(result, list | tuple) else [result]
        self.write(receiver, first)
        return [receiver, *rest] if rest else receiver

    def _reshape(self, declaration: Declaration, receiver: TorchTensor, result: TorchTensor, bound: Arguments) -> Any:
        if result.numel() and _storage(result) != _storage(receiver):
            why = f"{declaration.name} may give its tensor new memory"
            self._may_share(receiver, result, why)
        for name, value in bound.items():
            bound[name] = map_leaves(value, lambda leaf: result if leaf is receiver else leaf)
        return result

    def write(self, tensor: TorchTensor, values: TorchTensor) -> None:
        if tensor.shape != values.shape:
            raise Invalid(f"a result of shape {list(values.shape)} cannot be written to one of {list(tensor.shape)}")
        if tensor.dtype != values.dtype:
            raise Unspecified("what writing a result of another dtype does is not documented")
        if not tensor.numel():
            return
        if why := self._open.get(_storage(tensor)):
            raise Unspecified(f"what this write reaches is not documented: {why}")
        if _overlaps_itself(tensor):
            raise Unspecified("several elements of the tensor that is written are one in memory")
        may_refuse(_storage(tensor) in self._saved, "an earlier step's gradient may need what is overwritten")
        if tensor.is_leaf and tensor.requires_grad:
            raise Unspecified("a leaf that gets a gradient is written to")
        tensor.copy_(values)
        if tensor.requires_grad:
            self._note_saved([tensor])

    def leave_open(self, tensor: TorchTensor, why: str) -> None:
        if tensor.numel():
            self._open[_storage(tensor)] = why
            self._kept.append(tensor)

    def leave_open_if_shared(self, result: Any, args: Arguments, why: str) -> None:
        for output in _tensors_in(result):
            for operand in _tensors_in(args):
                if _storage(output) == _storage(operand) or _are_equal(output, operand):
                    self._may_share(operand, output, why)

    def _may_share(self, one: TorchTensor, other: TorchTensor, why: str) -> None:
        self.leave_open(one, why)
        self.leave_open(other, why)

    def _note_saved(self, tensors: list[TorchTensor]) -> None:
        self._saved.update(map(_storage, tensors))
        self._kept += tensors


def _tensors_in(value: Any) -> list[TorchTensor]:
    leaves: list[Any] = []
    map_leaves(value, leaves.append)
    return [leaf for leaf in leaves if torch.is_tensor(leaf)]


def _copy(leaf: Any) -> Any:
    return leaf.clone(memory_format=torch.contiguous_format) if torch.is_tensor(leaf) else leaf


def _storage(tensor: TorchTensor) -> int:
    return int(tensor.untyped_storage().data_ptr())


def _are_equal(one: TorchTensor, other: TorchTensor) -> bool:
    """A framework may return the very input where there is nothing to compute."""
    is_alike = one.dtype == other.dtype and one.numel() == other.numel()
    return bool(is_alike and torch.equal(one.flatten(), other.flatten()))


def _overlaps_itself(tensor: TorchTensor) -> bool:
    extent = 1 + sum((size - 1) * step for size, step in zip(tensor.shape, tensor.stride()))
    return bool(torch.arange(extent).as_strided(tensor.shape, tensor.stride()).unique().numel() < tensor.numel())


def _origins(args: Arguments, answer: Callable[[Arguments], Any]) -> list[tuple[TorchTensor | None, TorchTensor]]:
    """For each result: the operand that it comes from, if any, and its elements' addresses there."""
    origins: dict[int, tuple[TorchTensor | None, TorchTensor]] = {}
    for base in _tensors_in(args):
        addresses = torch.arange(base.untyped_storage().nbytes() // base.itemsize, dtype=torch.float64)
        addresses = addresses.as_strided(base.shape, base.stride(), base.storage_offset())
        traces = [_tensors_in(answer(_replaced(args, base, other))) for other in (addresses, addresses + 1)]
        for index, (places, moved) in enumerate(zip(*traces)):
            origins.setdefault(index, (None, places))
            if torch.equal(places + 1, moved):
                origins[index] = base, places
    return list(origins.values())


def _replaced(args: Arguments, old: TorchTensor, new: TorchTensor) -> Any:
    return map_leaves(args, lambda leaf: new if leaf is old else leaf)


def _view_at(base: TorchTensor, addresses: TorchTensor) -> TorchTensor | None:
    """The view of `base` whose elements lie at these addresses, if strides can give it."""
    if not addresses.numel():
        return base.new_empty(addresses.shape)
    places = addresses.long()
    start = int(places.flatten()[0])
    strides = [
        int(places.select(axis, min(size - 1, 1)).flatten()[0]) - start for axis, size in enumerate(places.shape)
    ]
    if min(strides, default=0) < 0:
        return None
    everything = torch.arange(base.untyped_storage().nbytes() // base.itemsize)
    end = start + sum((size - 1) * step for size, step in zip(places.shape, strides))
    if end >= len(everything) or not torch.equal(everything.as_strided(places.shape, strides, start), places):
        return None
    return base.as_strided(places.shape, strides, start)
