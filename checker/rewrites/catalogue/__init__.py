"""One file a rewrite. Its name is the id and its docstring is the explanation; docs/architecture.md has the rest."""
