"""A target plug-in that appends a line to $INPUTS_LOG for each call, with its first tensor."""

import json
import os

from conformance.adapter import Target, Unsupported


class Recorder(Target):
    def resolve(self, api):
        def record(x, **kwargs):
            with open(os.environ["INPUTS_LOG"], "a") as log:
                log.write(json.dumps([f"{x.dtype}{x.shape}", x.ravel().tolist()]) + "\n")
            raise Unsupported("it only records")

        return record
