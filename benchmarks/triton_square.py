"""A small Triton kernel, for devices.py to test."""

import torch
import triton
import triton.language as tl

BLOCK = 1024


@triton.jit
def _square(source, result, count, BLOCK: tl.constexpr):
    offsets = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    inside = offsets < count
    values = tl.load(source + offsets, mask=inside).to(tl.float32)
    tl.store(result + offsets, values * values, mask=inside)


def square(x: torch.Tensor, most_blocks: int = 1 << 20) -> torch.Tensor:
    """With too few blocks, the tail is dropped."""
    x = x.contiguous()
    result = torch.zeros_like(x)
    if x.numel():
        _square[(min(triton.cdiv(x.numel(), BLOCK), most_blocks),)](x, result, x.numel(), BLOCK=BLOCK)
    return result
