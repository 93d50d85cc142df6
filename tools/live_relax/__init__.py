"""Compare the relax rules with an installed TVM on random graphs: `python -m tools.live_relax --help`."""
