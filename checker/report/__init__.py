"""One file per output format. Each reads results and decides nothing."""

FORMATS = ("terminal", "json", "markdown", "sarif", "junit", "github", "html")
