import json

import pytest
from click.testing import CliRunner
from jsonschema import Draft202012Validator
from openapi_spec_validator import validate

import minisearch
from minisearch.cli import main

PROFILE = "wiki.example/people/lebron-james.html"


def test_the_api_answers_as_the_command_does(client, web_index):
    options = ["-k", "3", "--offset", "2", "--scorer", "tfidf", "--link-weight", "0.5", "--explain"]
    printed = CliRunner().invoke(main, ["search", "LeBron", "--index", str(web_index), "--json", *options])
    answer = client.get("/api/search?q=LeBron&k=3&offset=2&scorer=tfidf&link_weight=0.5&explain=true")
    assert len(answer.json["hits"]) == 3
    assert answer.json == json.loads(printed.stdout)


def test_a_facets_count_is_the_total_of_choosing_it(client):
    facets = client.get("/api/search?q=LeBron&facets=1").json["facets"]
    assert set(facets) == {"site", "folder", "lang"}
    for facet, counts in facets.items():
        value, count = counts.popitem()
        assert client.get("/api/search", query_string={"q": "LeBron", facet: value}).json["total"] == count


def test_correction_can_be_turned_off(client):
    assert client.get("/api/search?q=lebrom").json["corrected"] == "lebron"
    assert client.get("/api/search?q=lebrom&correct=false").json["total"] == 0


def test_suggest_completes_the_last_word(client):
    assert client.get("/api/suggest?q=king+lebr&k=1").json["suggestions"] == ["king lebron"]


def test_page_gives_marked_text_and_links(client):
    page = client.get("/api/page", query_string={"id": PROFILE, "q": "Akron"}).json
    marked = {block["text"][start:end] for block in page["blocks"] for start, end in block["highlights"]}
    assert marked == {"Akron"}
    assert page["links_in"] and page["links_out"]


@pytest.mark.parametrize("route", ["/api/search", "/search"])
@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("k", "ten"),
        ("k", "-1"),
        ("k", "101"),
        ("offset", "1.5"),
        ("offset", "9" * 30),
        ("scorer", "best"),
        ("link_weight", "nan"),
        ("link_weight", "inf"),
        ("link_weight", "-1"),
        ("correct", "perhaps"),
        ("sections", "0"),
        pytest.param("q", "x" * 5000, id="q-long"),
    ],
)
def test_a_bad_parameter_gets_a_400_that_names_it(client, route, name, value):
    answer = client.get(route, query_string={"q": "LeBron", name: value})
    assert answer.status_code == 400
    assert f"parameter {name}:" in answer.text


@pytest.mark.parametrize(("route", "name"), [("search", "q"), ("suggest", "q"), ("page", "id")])
def test_a_missing_parameter_is_named(client, route, name):
    answer = client.get(f"/api/{route}")
    assert (answer.status_code, answer.json) == (400, {"error": f"The parameter {name} is missing."})


@pytest.mark.parametrize(
    "query",
    [
        "",
        "+",
        "%00",
        "%FF%FE",
        "%ED%A0%80",
        "%22",
        "(((",
        "a+NOT+NOT+b",
        "*",
        "-",
        "site:",
        "a~9",
        "%E3%80%80",
    ],
)
def test_no_query_gets_a_500(client, query):
    for route in ("search?", "widget?", "api/search?", "api/suggest?", f"page?id={PROFILE}&"):
        assert client.get(f"/{route}q={query}").status_code == 200


@pytest.mark.parametrize("route", ["/api/search", "/search"])
def test_raw_bytes_that_are_not_utf8_are_refused(client, route):
    assert client.get(route, environ_overrides={"QUERY_STRING": "q=\xff"}).status_code == 400


def test_a_malformed_host_is_refused(client):
    assert client.get("/search?q=LeBron", environ_overrides={"HTTP_HOST": "a..b"}).status_code == 400


def test_refusals_under_api_are_json(client):
    assert client.get("/api/nothing").json["error"]
    assert client.get("/api/page?id=nothing").status_code == 404
    refused = client.post("/api/search")
    assert (refused.status_code, "GET" in refused.allow, refused.is_json) == (405, True, True)


@pytest.mark.parametrize("route", ["/api/search", "/search"])
def test_a_failure_shows_no_local_path(client, monkeypatch, route):
    def fail(*args, **options):
        raise minisearch.errors.StorageError("/srv/private/index is damaged")

    monkeypatch.setattr(minisearch.Index, "search", fail)
    answer = client.get(f"{route}?q=LeBron")
    assert answer.status_code == 500
    assert "private" not in answer.text


def test_the_openapi_file_is_valid_and_true(client):
    description = client.get("/api/openapi.json").json
    validate(description)
    routes = {rule.rule for rule in client.application.url_map.iter_rules() if rule.rule.startswith("/api/")}
    assert set(description["paths"]) == routes - {"/api/openapi.json"}
    everything = {"q": "LeBron", "id": PROFILE, "explain": 1, "facets": 1, "sections": 3}
    for path, item in description["paths"].items():
        for parameters in (everything, {}):
            answer = client.get(path, query_string=parameters)
            body = item["get"]["responses"][str(answer.status_code)]["content"]["application/json"]
            schema = body["schema"] | {"components": description["components"]}
            Draft202012Validator(schema).validate(answer.json)
