"""Mutated configs and checkpoints: a value that the real loader gives too, or a clear refusal."""

import io
import json
import pickle
import random
import signal
import tomllib
import zipfile

import pytest
import yaml

from shapecli.files import Files
from shapecli.stored import checkpoints, documents, pickles
from shapecli.stored.faults import Malformed, Unreadable
from shapecli.stored.yaml_values import Dialect, yaml_documents
from tests.support import ROOT, codes, run_body
from tests.test_fuzz import HANG_SECONDS, mutants

SAVED = {path.name: path.read_bytes() for path in sorted((ROOT / "tests" / "stored" / "saved").iterdir())}
DATA = {"a": [1, -2.5, None, True, "é"], "b": {"c": 2**70, "d": [[], {}]}, "e": "x" * 300}
YAML = """\
# sizes
base: &b {width: 0x10, rate: 1e-3, sizes: [1_000, 010, 1:30, .inf]}
model:
  <<: *b
  on: no
  text: |
    two
    lines
  ? [a]
  : !!set {x}
"""
TOML = 'a = 1_0\n[b.c]\nd = [1e3, "x\\n", {e = true}]\n[[f]]\ng = 0xff # h\ni = """j"""\n'
INTERPOLATIONS = [
    "a${b.c[0]}\\${d}",
    "${oc.select:x,[1, 'a${n}', {k: 1e3}]}",
    "${${k}}",
    "${oc.decode:'[${n}]'}",
]
# So many inputs go into one run of the interpreter.
BATCH = 20


class Held(Files):
    def __init__(self, data):
        super().__init__()
        self.data = data

    def fetch_stream(self, path):
        return io.BytesIO(self.data)


def as_text(data):
    return data.decode("latin-1")


def as_bytes(text):
    """With one byte changed, in half of the cases."""
    data, rng = bytearray(text.encode("latin-1", "replace")), random.Random(text)
    if data and rng.random() < 0.5:
        data[rng.randrange(len(data))] = rng.randrange(256)
    return bytes(data)


def nothing(*arguments):
    return None


def agrees(ours, real):
    try:
        value = ours()
    except Unreadable:
        return
    except Malformed as fault:
        assert fault.cause
        with pytest.raises(Exception):  # noqa: B017
            real()
    else:
        assert "<unread>" in repr(value) or repr(value) == repr(real())


def read_json(text):
    agrees(lambda: documents.json_value(text), lambda: json.loads(text))


def read_toml(text):
    agrees(lambda: documents.toml_value(text, lambda kind: "<unread>"), lambda: tomllib.loads(text))


def read_yaml(text):
    dialect = Dialect("safe", lambda kind: "<unread>")
    agrees(lambda: yaml_documents(text, dialect, nothing), lambda: list(yaml.safe_load_all(text)))
    for name in ("full", "base", "omegaconf"):
        yaml_documents(text.encode(), dialect._replace(name=name), nothing)


def plain(node):
    """Raises `Unreadable` for all but scalars, tuples, lists and dicts."""
    if type(node) is pickles.Global or (type(node) is pickles.Built and node.state is not None):
        raise Unreadable("names code")
    if type(node) is not pickles.Built:
        return tuple(map(plain, node)) if type(node) is tuple else node
    items = list(map(plain, node.items))
    if node.maker not in ("list", "dict"):
        raise Unreadable("names code")
    return items if node.maker == "list" else dict(zip(items[::2], items[1::2]))


class DataOnly(pickle._Unpickler):
    def find_class(self, module, name):
        raise pickle.UnpicklingError(name)


def read_pickle(text):
    described = pickles.read_pickle(io.BytesIO(data := as_bytes(text)), nothing)
    try:
        ours, real = plain(described), DataOnly(io.BytesIO(data), encoding="latin-1").load()
    except (RecursionError, TypeError, LookupError, AttributeError, ValueError, EOFError, pickle.PickleError):
        return
    assert repr(ours) == repr(real)


def read_safetensors(text):
    data = as_bytes(text)
    entries, _ = checkpoints.safetensors_header(checkpoints.Parts(Held(data), "", nothing))
    header = json.loads(data[8 : 8 + int.from_bytes(data[:8], "little")])
    header.pop("__metadata__", None)
    assert {name: list(entry.shape) for name, entry in entries.items()} == {
        name: entry["shape"] for name, entry in header.items()
    }


def read_checkpoint(text):
    checkpoints.saved_object(checkpoints.Parts(Held(as_bytes(text)), "", nothing))


def load_objects(texts):
    for number, text in enumerate(texts):
        with zipfile.ZipFile(f"{number}.pt", "w") as archive:
            archive.writestr("a/data.pkl", as_bytes(text))
    body = "".join(f"torch.load('{number}.pt')\n" for number in range(len(texts)))
    assert not {"internal", "limit"} & set(codes(run_body(body)))


def interpolate(texts):
    lines = [f"O.create(dict(b=dict(c=[1]), n=2, k='n', v={text!a})).v\n" for text in texts]
    assert not {"internal", "limit"} & set(
        codes(run_body("from omegaconf import OmegaConf as O\n" + "".join(lines)))
    )


READERS = {
    read_json: [json.dumps(DATA), json.dumps(DATA, indent=2, ensure_ascii=False)],
    read_toml: [TOML],
    read_yaml: [YAML, YAML[: YAML.index("  ?")]],
    read_pickle: [as_text(pickle.dumps([DATA, (DATA, 1)], protocol)) for protocol in (0, 2, 4)],
    read_safetensors: [as_text(SAVED["state.safetensors"])],
    read_checkpoint: [as_text(SAVED[name]) for name in ("state.pt", "legacy.pt")],
    load_objects: [as_text(zipfile.ZipFile(io.BytesIO(SAVED["training.pt"])).read("training/data.pkl"))],
    interpolate: INTERPOLATIONS,
}


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize("read", READERS, ids=lambda read: read.__name__)
def test_no_misread_crash_or_hang(read, repository):
    def hang(*_):
        pytest.fail(f"no answer for {text!r}")

    is_interpreted = read in (load_objects, interpolate)
    texts, count = mutants(READERS[read], BATCH if is_interpreted or read is read_yaml else 200), 0
    before = signal.signal(signal.SIGVTALRM, hang)
    try:
        for text in zip(*[texts] * BATCH) if is_interpreted else texts:
            count += BATCH if is_interpreted else 1
            signal.setitimer(signal.ITIMER_VIRTUAL, HANG_SECONDS)
            try:
                read(text)
            except (Malformed, Unreadable) as refusal:
                assert refusal.cause
            except Exception as error:
                raise AssertionError(f"on {text!r}") from error
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)
    print(f"{count} inputs")


@pytest.mark.parametrize(
    ("pickled", "members"),
    [(b"N0" * 5000, 0), (b"\xff" + bytes(500_000), 0), (b"\xff", 3000)],
    ids=["opcodes", "inflating", "directory"],
)
def test_a_damaged_checkpoint_is_paid_for(pickled, members):
    data, steps = io.BytesIO(), []
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a/data.pkl", pickled)
        for number in range(members):
            archive.writestr(f"a/data/{number:0100}", b"")
    with pytest.raises(Malformed):
        checkpoints.saved_object(checkpoints.Parts(Held(data.getvalue()), "", steps.append))
    assert sum(steps) > 100_000
