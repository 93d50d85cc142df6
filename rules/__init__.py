"""The built-in rule files, a folder per target."""
