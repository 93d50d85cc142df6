name: tvm-compat
description: Fail a pull request that costs an ONNX model its offload, and say why in annotations and the job summary.
branding: {icon: cpu, color: blue}

inputs:
  args:
    description: >-
      Arguments of `tvm-compat check`, quoted as in a shell but never expanded. With a policy file none are needed.
    default: ""
  working-directory:
    description: Where to run.
    default: .

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.12"
        update-environment: false  # the job's own Python stays as it is

    - id: install
      name: Install tvm-compat
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "$PYTHON" -m venv "$RUNNER_TEMP/tvm-compat"
        "$RUNNER_TEMP/tvm-compat/bin/python" -m pip install --quiet --disable-pip-version-check "$GITHUB_ACTION_PATH"

    - id: check
      name: Check the models
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        ARGS: ${{ inputs.args }}
        COLUMNS: "120"
      run: |
        "$RUNNER_TEMP/tvm-compat/bin/python" -P -c '
        import os, shlex, sys
        words = shlex.split(os.environ["ARGS"])
        os.execv(sys.executable, [sys.executable, "-P", "-m", "tvm_compat", "check", *sys.argv[1:], *words])
        ' --also github=- --also "markdown=$GITHUB_STEP_SUMMARY"
