"""Configs that are given in Python."""

from omegaconf import OmegaConf


class ConfigStore:
    entries = {}  # by path, each config with its package

    @staticmethod
    def instance():
        return ConfigStore()

    def store(self, name, node, group=None, package=None, provider=None):
        path = f"{group or ''}/{name.removesuffix('.yaml')}".strip("/")
        self.entries[path] = OmegaConf.structured(node), package
