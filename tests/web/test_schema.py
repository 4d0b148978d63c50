"""Whatever is sent, the API answers as its OpenAPI document says, and never with a server error."""

import re
from pathlib import Path

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance, status_code_conformance

CHECKS = [not_a_server_error, status_code_conformance, response_schema_conformance]
QUICK = settings(
    max_examples=15,
    derandomize=True,
    database=None,
    deadline=None,
    phases=[Phase.generate],
    suppress_health_check=list(HealthCheck),
)


@pytest.mark.parametrize("mode", [GenerationMode.POSITIVE, GenerationMode.NEGATIVE])
def test_generated_requests(site, mode):
    schema = schemathesis.openapi.from_url(f"{site.url}/openapi.json")
    operations = [result.ok() for result in schema.get_all_operations()]
    answered = set()
    for operation in sorted(operations, key=lambda each: each.method.lower() == "delete"):
        if mode is GenerationMode.NEGATIVE and not (operation.body or list(operation.iter_parameters())):
            continue

        @QUICK
        @given(case=operation.as_strategy(generation_mode=mode), real=st.booleans())
        def check(case, real):
            if real:  # a random id is nearly always one that the library lacks
                case.path_parameters = dict.fromkeys(case.path_parameters or (), 1)
            response = case.call(timeout=120)
            case.validate_response(response, checks=CHECKS)
            answered.add(response.status_code)

        check()
    assert {404, 422} < answered and (200 in answered or mode is GenerationMode.NEGATIVE)


def test_the_manual_lists_every_route(site):
    paths = site.get("/openapi.json").json()["paths"]
    manual = (Path(__file__).parents[2] / "docs/api.md").read_text()
    routes = {f"{method.upper()} {path}" for path in paths for method in paths[path]}
    assert set(re.findall(r"`([A-Z]+ /[^`]*)`", manual)) == routes
