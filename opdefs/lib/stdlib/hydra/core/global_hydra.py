"""Where `compose` looks for configs."""


class GlobalHydra:
    folders = None  # a list once Hydra is initialised

    @staticmethod
    def instance():
        return GlobalHydra()

    def is_initialized(self):
        return GlobalHydra.folders is not None

    def clear(self):
        GlobalHydra.folders = None
