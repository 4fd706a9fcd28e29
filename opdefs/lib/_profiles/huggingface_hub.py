"""huggingface_hub: a download gives what the local cache has."""

from _pretrained import later

REPLACED = {name: later("_hub", name) for name in ("hf_hub_download", "snapshot_download")}
