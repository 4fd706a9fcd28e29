"""A check has one thread, so a lock is always free."""


class Lock:
    def acquire(self, blocking=True, timeout=-1):
        return True

    def release(self):
        return None

    def __exit__(self, kind, error, trace):
        return False

    __enter__ = acquire


RLock = Lock


class local:
    pass
