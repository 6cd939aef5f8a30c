"""The fused operators of `incubate`, and weight quantisation."""
