"""The layer that finds the best path through a sequence of tags."""

from conformance.spec.function_layers import layer

layer(
    "ViterbiDecoder",
    ":text.viterbi_decode",
    "transitions, include_bos_eos_tag=True",
    renamed={"transitions": "transition_params"},
    module="text",
)
