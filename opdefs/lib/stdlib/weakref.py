"""Nothing is ever collected during a check, so a weak reference is an ordinary one."""

WeakKeyDictionary = WeakValueDictionary = dict
WeakSet = set


class ref:
    def __init__(self, target, callback=None):
        self._target = target

    def __call__(self):
        return self._target

    def __deepcopy__(self, memo):
        return self


def proxy(target, callback=None):
    return target
