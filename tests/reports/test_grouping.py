from report_folders import wrong_values

from conformance.explain.grouping import signature_of


def signature(arguments):
    return signature_of(wrong_values(1, call=f"paddle.sum({arguments}, )"))


def test_a_tensors_fill_tells_failures_apart_and_text_that_looks_like_one_does_not():
    plain = signature('Tensor([3],"float32")')
    assert signature('Tensor([3],"float32",fill="huge")') != plain
    assert signature('Tensor([3],"float32"), fill="huge"') == plain
