"""Every future feature that model code asks for is already how Python 3 behaves."""

absolute_import = annotations = division = generators = generator_stop = None
nested_scopes = print_function = unicode_literals = with_statement = None
