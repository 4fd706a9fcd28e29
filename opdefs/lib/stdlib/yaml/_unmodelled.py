"""The members that PyYAML's classes have and shapecli does not model."""

MEMBERS = {
    "YAMLError": "context context_mark note problem problem_mark",
    "_Loader": """
        add_path_resolver check_data construct_mapping construct_object construct_pairs construct_scalar
        construct_sequence dispose get_data get_single_data yaml_constructors yaml_implicit_resolvers
        yaml_multi_constructors
    """,
}
