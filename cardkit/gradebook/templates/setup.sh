#!/usr/bin/env bash
# Gradescope's image has Python 3.10. uv uses a newer one if there is one, and fetches one if not.
set -euo pipefail
cd "$(dirname "$0")"

if ! python3 -m pip --version >/dev/null 2>&1; then
    apt-get update
    apt-get install -y python3-pip
fi
python3 -m pip install --target .uv uv
.uv/bin/uv venv --python ">=3.11" .venv
.uv/bin/uv pip install --python .venv/bin/python --compile-bytecode -r requirements.txt
.venv/bin/python -m compileall -q cardkit
.venv/bin/python -c "import cardkit.gradebook.gradescope, matplotlib.pyplot"
