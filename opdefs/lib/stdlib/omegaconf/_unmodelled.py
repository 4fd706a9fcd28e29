"""The members that OmegaConf's classes have and shapecli does not model."""

MEMBERS = {
    "OmegaConf": "clear_cache copy_cache get_cache legacy_register_resolver register_resolver set_cache",
    "Container": "merge_with_cli merge_with_dotlist resolve_parse_tree",
}
