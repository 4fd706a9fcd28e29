"""The members that packaging's classes have and shapecli does not model."""

MEMBERS = {
    "Specifier": "filter",
    "SpecifierSet": "filter is_disjoint is_subset is_superset is_unsatisfiable to_range",
    "Version": "from_parts",
}
