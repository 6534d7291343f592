# shellcheck shell=bash
# What the benchmarks need beyond .ci/tools.sh. Source it from the project's top folder.

# shellcheck source=.ci/tools.sh
source .ci/tools.sh

# Puts a Python 3.13 with benches/requirements.txt first on PATH.
need_python() {
  local environment=$CACHE/bench-python
  if ! cmp -s benches/requirements.txt "$environment/requirements.txt"; then
    if ! python3.13 --version >/dev/null 2>&1; then
      conda_program >/dev/null || fail "Please install Python 3.13 or micromamba, then run this again."
      from_conda python-3.13 python=3.13
    fi
    say "Installing the benchmarks' Python packages into $environment"
    python3.13 -m venv --clear "$environment"
    "$environment/bin/pip" install --quiet --disable-pip-version-check --requirement benches/requirements.txt >&2
    cp benches/requirements.txt "$environment"
  fi
  use "$environment/bin"
  export PATH
}
