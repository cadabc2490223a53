# GitHub runs `pytest` on each push. Keep the repository private, since it has your answers.
# GitHub needs the kit too. Put a copy of the cardkit folder, without .venv and .git, into kit/.
# Or give the repository a variable CARDKIT, such as git+https://github.com/YOU/cardkit.git
name: Tests

on: [push, pull_request, workflow_dispatch]

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    env:
      CARDKIT: ${{ vars.CARDKIT || './kit' }}
    steps:
      - uses: actions/checkout@v6
        with:
          submodules: true
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Install the kit
        run: |
          if [ "$CARDKIT" = ./kit ] && [ ! -f kit/pyproject.toml ]; then
            echo "::error::The kit is missing. See the top of .github/workflows/test.yml."
            exit 1
          fi
          python -m pip install "$CARDKIT"
      - run: python -m pytest
