"""Check a request against Elastic's model of its API: names and shapes, not behaviour."""

import json
import os
import re
from functools import cache
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

TOOLS = Path(os.environ.get("FRAMEGREP_TEST_TOOLS", "/var/tmp/framegrep-tools"))
SCHEMA = TOOLS / "node_modules/@elastic/request-converter/dist/schema.json"
BUILTINS = {"string": str, "boolean": bool, "number": (int, float), "null": type(None)}


class Mismatch(AssertionError):
    pass


@cache
def model():
    schema = json.loads(SCHEMA.read_bytes())
    return schema["endpoints"], {key(kind["name"]): kind for kind in schema["types"]}


def key(name):
    return name["namespace"], name["name"]


def named(name):
    return model()[1][key(name)]


def expect(condition, where, problem):
    if not condition:
        raise Mismatch(f"{where}: {problem}")


def check_request(method, target, body):
    """Raise Mismatch unless Elasticsearch documents this method, path, query string and body."""
    url = urlsplit(target)
    endpoint = find_endpoint(method, url.path)
    request, where = named(endpoint["request"]), endpoint["name"]
    common = named({"namespace": "_spec_utils", "name": "CommonQueryParameters"})["properties"]
    for name, _ in parse_qsl(url.query):
        expect(name in {known["name"] for known in request["query"] + common}, where, f"no parameter {name}")
    shape = request["body"]
    if not body:
        expect(not endpoint["requestBodyRequired"], where, "needs a body")
    elif where == "bulk":
        expect(body.endswith(b"\n"), where, "must end with a new line")
        for action in body.splitlines()[::2]:
            check_named(
                json.loads(action), {"namespace": "_global.bulk", "name": "OperationContainer"}, where
            )
    elif shape["kind"] == "properties":
        check_properties(json.loads(body), shape["properties"], where)
    else:
        expect(shape["kind"] == "value", where, "takes no body")
        check(json.loads(body), shape["value"], where)


@cache
def find_endpoint(method, path):
    found = [
        endpoint
        for endpoint in model()[0]
        for url in endpoint["urls"]
        if method in url["methods"]
        and re.fullmatch(re.sub(r"\{\w+\}", "[^/]+", url["path"].replace("{index}", "[^/_][^/]*")), path)
    ]
    expect(found, f"{method} {path}", "no such endpoint")
    return found[0]


def check(value, shape, where):
    match shape["kind"]:
        case "instance_of":
            check_named(value, shape["type"], where)
        case "array_of":
            expect(isinstance(value, list), where, "not a list")
            for item in value:
                check(item, shape["value"], where)
        case "dictionary_of":
            expect(isinstance(value, dict), where, "not an object")
            expect(len(value) == 1 or not shape.get("singleKey"), where, "takes one key")
            for name, item in value.items():
                check(item, shape["value"], f"{where}.{name}")
        case "union_of":
            check_union(value, shape["items"], where)
        case "literal_value":
            expect(value == shape["value"], where, f"not {shape['value']}")


def check_union(value, shapes, where):
    problems = []
    for shape in shapes:
        try:
            return check(value, shape, where)
        except Mismatch as problem:
            problems.append(str(problem))
    raise Mismatch(max(problems, key=len))


def check_named(value, name, where):
    if name["namespace"] == "_builtins":
        expect(isinstance(value, BUILTINS[name["name"]]), where, f"not a {name['name']}")
        return
    kind = model()[1].get(key(name), {"kind": "type parameter"})  # which stands for anything
    if kind["kind"] == "type_alias":
        check_alias(value, kind, where)
    elif kind["kind"] == "enum":
        spelt = value if isinstance(value, str) else json.dumps(value)
        members = [
            name for member in kind["members"] for name in (member["name"], *member.get("aliases", ()))
        ]
        expect(
            spelt in members or (kind.get("isOpen") and isinstance(value, str)), where, f"no member {spelt}"
        )
    elif kind["kind"] == "interface":
        if "shortcutProperty" in kind and not isinstance(value, dict):
            value = {kind["shortcutProperty"]: value}
        open_ended = {behaviour["type"]["name"] for behaviour in kind.get("behaviors", ())}
        if "AdditionalProperty" in open_ended and isinstance(value, dict):
            value = check_own_field(value, kind, where)
        check_properties(value, properties_of(kind), where)
        if kind.get("variants", {}).get("kind") == "container":
            beside = {field["name"] for field in kind["properties"] if field.get("containerProperty")}
            expect(len(value.keys() - beside) == 1, where, "takes exactly one variant")


def check_own_field(value, kind, where):
    """Check the one key that the user names, as in a `terms` query, and return the others."""
    known = {field["name"] for field in properties_of(kind)}
    own = value.keys() - known
    expect(len(own) <= 1, where, "takes one field")
    for name in own:
        check(value[name], kind["behaviors"][0]["generics"][1], f"{where}.{name}")
    return {name: item for name, item in value.items() if name in known}


def check_alias(value, kind, where):
    variants = kind.get("variants", {})
    if variants.get("kind") == "internal_tag" and isinstance(value, dict):
        value = {variants["tag"]: variants.get("defaultTag")} | value
    check(value, kind["type"], where)


def properties_of(kind):
    return kind["properties"] + (properties_of(named(kind["inherits"]["type"])) if "inherits" in kind else [])


def check_properties(value, properties, where):
    expect(isinstance(value, dict), where, "not an object")
    known = {name: field for field in properties[::-1] for name in (field["name"], *field.get("aliases", ()))}
    for field in properties:
        expect(field["name"] in value or not field["required"], where, f"needs {field['name']}")
    for name, item in value.items():
        expect(name in known, where, f"no property {name}")
        check(item, known[name]["type"], f"{where}.{name}")
