"""The reasons for having no gradient that several families share."""

from conformance.declare import because

BOOLEAN_RESULT = because("the result is boolean", False)
INDEX_RESULT = because("the result holds indices", False)
COUNT_RESULT = because("the result is a count", False)
NO_INPUT = because("the result is made from settings, and from no input tensor", False)
VALUES_AND_INDICES = because("the second output holds indices", (0,))
PYTHON_RESULT = because("the result is a Python value", False)
