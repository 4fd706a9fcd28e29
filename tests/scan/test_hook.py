import pytest
import yaml

from shapecli.findings import Failure
from shapecli.scan.hook import add_hook

OURS = {"repo": "git@example.invalid:a/shapecli", "rev": "1.0", "hooks": [{"id": "shapecli"}]}
OTHER = "- repo: local  # theirs\n  hooks: [{id: x}]\n"


@pytest.mark.parametrize(
    "before",
    [
        "",
        "# soon",
        "repos: []\n",
        "repos:\nfail_fast: true\n",
        f"repos:\n{OTHER}ci: {{}}",
        f"repos:\n{OTHER}".replace("\n", "\r\n"),
    ],
)
def test_it_is_added_once_and_the_rest_stays(tmp_path, before):
    path = tmp_path / "config.yaml"
    path.write_bytes(before.encode())
    assert [add_hook(str(path), OURS["repo"], "1.0") for _ in range(2)] == [True, False]
    old = yaml.safe_load(before) or {}
    assert yaml.safe_load(path.read_text()) == old | {"repos": [OURS, *(old.get("repos") or ())]}
    assert all(line in path.read_bytes().decode() for line in before.splitlines(True) if "#" in line)


@pytest.mark.parametrize("before", ["repos: [{repo: local}]", "- a", "repos: {"])
def test_a_file_that_it_cannot_be_added_to_is_left_alone(tmp_path, before):
    path = tmp_path / "config.yaml"
    path.write_text(before)
    with pytest.raises(Failure):
        add_hook(str(path), "url", "v1")
    assert path.read_text() == before
