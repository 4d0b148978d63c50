# Set-up steps for scripts/demo and scripts/test. Each returns at once when it has nothing to do.

set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

say() { printf '\n== %s\n' "$*" >&2; }

fail() {
    printf '%s\n' "$@" >&2
    exit 2
}

# debian PACKAGE...: install those that are missing.
debian() {
    command -v apt-get >/dev/null || fail "This needs Debian's packages, and apt-get is missing: $*"
    local package missing=() apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
    for package; do
        [[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    ((EUID == 0)) || apt=(sudo "${apt[@]}")
    say "Installing from Debian: ${missing[*]}"
    "${apt[@]}" update
    "${apt[@]}" install -y --no-install-recommends "${missing[@]}" >/dev/null
}

# venv [EXTRAS]: install this checkout into .venv, again whenever pyproject.toml changes, and put it on PATH.
venv() {
    local extras=${1:-}
    local installed=.venv/installed${extras:+-$extras}.toml
    if [[ ! -x .venv/bin/uv ]]; then
        python3 -c 'import ensurepip' 2>/dev/null || debian python3-venv
        python3 -c 'import sys; sys.exit(sys.version_info < (3, 11))' || fail "python3 must be 3.11 or later."
        python3 -m venv .venv
        .venv/bin/pip install --quiet --disable-pip-version-check uv # far quicker than pip for the rest
    fi
    PATH=$PWD/.venv/bin:$PATH
    if ! cmp -s pyproject.toml "$installed"; then
        say "Installing framegrep into .venv"
        uv pip install --quiet --python .venv --compile-bytecode --editable ".${extras:+[$extras]}"
        cp pyproject.toml "$installed"
    fi
    python -m compileall -q app indexer search # without bytecode, every command starts slowly
}
