"""An error is told once, at its own place, with what is needed to mend it."""

import textwrap

from shapecli import infer
from tests.support import write


def findings_of(folder, body):
    text = f"body: |{textwrap.indent(textwrap.dedent(body), '  ')}"
    return infer(write(folder / "program.yaml", text)).diagnostics


def test_an_unbound_variable_is_blamed_where_it_is_read(tmp_path):
    body = """
        def last(widths):
            for index in range(len(widths)):
                width = widths[index]
                print(width)
            return nn.Linear(width, 1)
        last([])
    """
    (found,) = findings_of(tmp_path, body)
    assert found.place.source.strip() == "return nn.Linear(width, 1)"


def test_a_missing_key_comes_with_those_that_are_there(tmp_path):
    (found,) = findings_of(tmp_path, "\n{'model': 1, 'epoch': 2}['state_dict']\n")
    assert list(found.notes) == ["the keys include 'model', 'epoch'"]


def test_a_module_can_be_deleted_from_those_loaded(tmp_path):
    assert not findings_of(tmp_path, "\nimport sys\nsys.modules['old'] = math\ndel sys.modules['old']\n")


def test_layers_added_by_a_loop_over_a_failed_config_are_not_taken_for_none(tmp_path):
    body = """
        class Net(nn.Module):
            def __init__(self, config):
                super().__init__()
                self.layers = nn.ModuleList()
                for width in config["widths"]:
                    self.layers.append(nn.Linear(width, width))
                self.last = self.layers[-1]
        config = {}["model"]
        Net(config)
    """
    assert [found.message for found in findings_of(tmp_path, body)] == ["KeyError: 'model'"]
