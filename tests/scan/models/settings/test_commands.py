import pytest

from shapecli.scan.models.settings.commands import Command, commands_in


@pytest.mark.parametrize(
    ("text", "flags"),
    [
        ("python a/run.py --n 3 --kind=wide --verbose", {"--n": "3", "--kind": "'wide'"}),
        ("python run.py \\\r\n  --rate 1e-3 \\\n  --bias False", {"--rate": "0.001", "--bias": "False"}),
        ("n=3\nn=4\nfor m in 5 6; do\npython run.py --n $n --m ${m}\ndone", {"--n": "3", "--m": "5"}),
        ("python run.py --n $unset --kind 'wide'", {"--kind": "'wide'"}),
    ],
)
def test_flags(text, flags):
    assert list(commands_in(text)) == [Command("run.py", flags)]
