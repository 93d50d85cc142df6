name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3.12", "3.13"]
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - run: .ci/run

  action:
    runs-on: ${{ matrix.os }}
    strategy:
      matrix:
        os: [ubuntu-latest, macos-latest]
    steps:
      - uses: actions/checkout@v5
      - name: A model that offloads passes
        uses: ./
        with:
          working-directory: sample_models
          args: tiny_cnn.onnx -t ethos-u55 --min-offload 100
      - name: A dilated pool fails
        id: dilated
        uses: ./
        continue-on-error: true
        with:
          args: sample_models/dilated_pool.onnx -t acl --fail-on warning --also json=report.json
      - name: It failed, and for the right reason
        env:
          OUTCOME: ${{ steps.dilated.outcome }}
        run: |
          test "$OUTCOME" = failure
          jq -e '.gate.failures[0].rule == "acl/pool-dilation"' report.json
