"""Classes outside `paddle.nn`: for sparse tensors, vision, audio, metrics, and porting from torch."""
