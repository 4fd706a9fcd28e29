"""Nested lists, tuples and dicts, taken apart into their leaves and put together again."""

from collections import OrderedDict, defaultdict

from torch._switch import unmodelled

_CONTAINERS = {
    list: (lambda node: (node, None), lambda items, context: list(items)),
    tuple: (lambda node: (node, None), lambda items, context: tuple(items)),
    dict: (lambda node: (node.values(), list(node)), lambda items, keys: dict(zip(keys, items))),
    OrderedDict: (
        lambda node: (node.values(), list(node)),
        lambda items, keys: OrderedDict(zip(keys, items)),
    ),
    defaultdict: (
        lambda node: (node.values(), (node.default_factory, list(node))),
        lambda items, context: defaultdict(context[0], zip(context[1], items)),
    ),
}
_NAMED_TUPLE = (lambda node: (node, type(node)), lambda items, kind: kind(*items))


class TreeSpec:
    """`build` makes a node of its children and its context; a leaf has none."""

    def __init__(self, build=None, context=None, children=()):
        self.build, self.context, self.children = build, context, children
        self.num_leaves = sum([child.num_leaves for child in children]) if build else 1

    def __eq__(self, other):
        return isinstance(other, TreeSpec) and vars(self) == vars(other)

    def take(self, leaves):
        return (
            self.build([child.take(leaves) for child in self.children], self.context)
            if self.build
            else next(leaves)
        )


def register_pytree_node(cls, flatten_fn, unflatten_fn, **options):
    _CONTAINERS[cls] = flatten_fn, unflatten_fn


def tree_flatten(tree, is_leaf=None):
    is_named = isinstance(tree, tuple) and hasattr(tree, "_fields")
    functions = _NAMED_TUPLE if is_named else _CONTAINERS.get(type(tree))
    if functions is None or (is_leaf and is_leaf(tree)):
        return [tree], TreeSpec()
    children, context = functions[0](tree)
    parts = [tree_flatten(child, is_leaf) for child in children]
    return [leaf for leaves, _ in parts for leaf in leaves], TreeSpec(
        functions[1], context, [spec for _, spec in parts]
    )


def tree_unflatten(leaves, treespec):
    leaves = list(leaves)
    if len(leaves) != treespec.num_leaves:
        raise ValueError(f"the tree has {treespec.num_leaves} leaves, not {len(leaves)}")
    return treespec.take(iter(leaves))


def tree_leaves(tree, is_leaf=None):
    return tree_flatten(tree, is_leaf)[0]


def tree_structure(tree, is_leaf=None):
    return tree_flatten(tree, is_leaf)[1]


def tree_map(func, tree, *rests, is_leaf=None):
    leaves, spec = tree_flatten(tree, is_leaf)
    others = [tree_flatten(rest, is_leaf) for rest in rests]
    if any(other != spec for _, other in others):
        raise ValueError("the trees differ in structure")
    return tree_unflatten(map(func, leaves, *[more for more, _ in others]), spec)


def tree_map_only(kinds, func, tree, is_leaf=None):
    return tree_map(lambda leaf: func(leaf) if isinstance(leaf, kinds) else leaf, tree, is_leaf=is_leaf)


_register_pytree_node = register_pytree_node
__getattr__ = unmodelled(__name__)
