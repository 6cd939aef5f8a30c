"""`paddle.sparse`. Answers work on dense tensors, in which a 0 stands for an element that is not stored."""
