"""The layers of paddle.nn.functional: all of it but the losses and attention."""
