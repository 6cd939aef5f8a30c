"""The JSON Schema of a case file, generated from the types that the reader uses.

To renew the published copy: python -m conformance.cases.schema > docs/case.schema.json
"""

import json

import msgspec

from conformance.cases.yaml_cases import DEFINITIONS_PREFIX, Document
from conformance.cases.yaml_decoder import FLAGS, Schema
from conformance.cases.yaml_values import FORMS, Tensor
from conformance.model import dtypes

_VARIABLE = {"description": "A matrix variable.", "type": "string", "pattern": r"^\$[^$]"}
_NUMBER_AS_TEXT = {
    "description": "Numbers that some YAML readers take for text: 1e-5, inf, nan, 1+2j.",
    "type": "string",
    "pattern": r"^\(?[-+]?([0-9]|\.[0-9]|(\.|math\.|np\.|numpy\.)?([Ii][Nn][Ff]|[Nn][Aa][Nn]))",
}
_HELP = ("description", "examples", "default")


def case_file_schema() -> Schema:
    _, definitions = msgspec.json.schema_components([Document, Tensor, *FORMS.values()])
    document = definitions.pop("Document")
    document["patternProperties"] = {f"^{DEFINITIONS_PREFIX}": {"description": "A place for anchors."}}
    definitions |= _recursive_definitions()
    for definition in definitions.values():
        _allow_yaml_spellings(definition)
    # Which keys go together is the one thing that the types leave to code.
    definitions["Tensor"]["anyOf"] = [{"required": ["shape"]}, {"required": ["values"]}]
    definitions["Entry"]["anyOf"] = [
        {"required": ["api"], "properties": {"call": False, "steps": False}},
        {"required": ["steps"], "properties": {"call": False, "args": False, "kwargs": False}},
        {"required": ["call"], "properties": {"api": False, "args": False, "kwargs": False, "steps": False}},
    ]
    definitions |= {"DType": _dtype(), "Variable": _VARIABLE, "NumberAsText": _NUMBER_AS_TEXT}
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "conformance case file",
        "anyOf": [document, _list_of("Entry"), _ref("Entry"), {"type": "null"}],
        "$defs": definitions,
    }


def _ref(name: str) -> Schema:
    return {"$ref": f"#/$defs/{name}"}


def _list_of(name: str) -> Schema:
    return {"type": "array", "items": _ref(name)}


def _recursive_definitions() -> dict[str, Schema]:
    """msgspec has no union of untagged Structs, and no recursive alias."""
    scalar = {"type": ["null", "boolean", "number", "string"]}
    forms = [_ref(form.__name__) for form in FORMS.values()]
    return {
        "Value": {"anyOf": [scalar, _list_of("Value"), _ref("Tensor"), *forms]},
        "Numbers": {
            "anyOf": [{"type": ["number", "boolean"]}, _ref("NumberAsText"), _ref("ComplexForm"), _list_of("Numbers")]
        },
    }


def _dtype() -> Schema:
    """The canonical names, which editors offer, and a pattern for the other spellings."""
    owners = "|".join(_any_case(owner) for owner in dtypes._OWNERS)
    names = "|".join(_any_case(name) for name in [*dtypes.ITEM_SIZE, *dtypes._SHORT_FORMS])
    others = {
        "description": "Other spellings: Float32, fp32, paddle.float32.",
        "pattern": rf"^(({owners})\.)?({names})$",
    }
    return {"anyOf": [{"enum": list(dtypes.ITEM_SIZE)}, others]}


def _any_case(word: str) -> str:
    """JSON Schema's patterns have no flag for this."""
    return "".join(f"[{letter.upper()}{letter}]" if letter.isalpha() else f"[{letter}]" for letter in word)


def _allow_yaml_spellings(schema: Schema) -> None:
    """Let a variable stand for any value inside the schema, text for a number, and `yes` or `no` for a flag."""
    for member in schema.get("anyOf", ()):
        _allow_yaml_spellings(member)
    inner = [*schema.get("properties", {}).values(), schema.get("items"), schema.get("additionalProperties")]
    for part in inner:
        if part:
            _allow_yaml_spellings(part)
            _add_alternative(part, _ref("Variable"))
    if schema.get("type") == "number":
        _add_alternative(schema, _ref("NumberAsText"))
    if schema.get("type") == "boolean":
        _add_alternative(schema, {"enum": list(FLAGS)})


def _add_alternative(schema: Schema, alternative: Schema) -> None:
    """The help stays at the top, where editors look for it."""
    rules = {key: schema.pop(key) for key in list(schema) if key not in _HELP}
    members = rules["anyOf"] if list(rules) == ["anyOf"] else [rules]
    schema["anyOf"] = [*members, alternative]


if __name__ == "__main__":
    print(json.dumps(case_file_schema(), indent=2))
