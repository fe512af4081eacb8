# shellcheck shell=sh
# Sourced by the other scripts, with $root set. `set_up EXTRAS` makes sure of SWI-Prolog and of a
# virtual environment with this package, and puts both on PATH. It says on stderr what it installs.

say() { echo "pysolve set-up: $*" >&2; }
has() { command -v "$1" >/dev/null 2>&1; }
is_root() { [ "$(id -u)" = 0 ]; }

apt_install() {
    if is_root; then sudo=; else sudo=sudo; fi
    say "installing $* with ${sudo:+sudo }apt-get"
    $sudo apt-get update -qq
    $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >/dev/null
}

# Debian's swi-prolog-core is a swipl too, but it lacks these libraries.
has_prolog() {
    has swipl && swipl -f none -g 'exists_source(library(plunit)), exists_source(library(time))' -t halt >/dev/null 2>&1
}

find_conda() { command -v micromamba || command -v mamba || command -v conda || true; }

conda_install() {
    say "installing $1 from conda-forge into $root/.swipl"
    if [ -d "$root/.swipl/conda-meta" ]; then action=install; else action=create; fi
    "$(find_conda)" "$action" --quiet --yes --prefix "$root/.swipl" --override-channels --channel conda-forge "$1"
}

install_prolog() {
    if is_root && has apt-get; then
        apt_install swi-prolog-nox
    elif has brew; then
        say "installing swi-prolog with Homebrew"
        brew install swi-prolog
    elif [ -n "$(find_conda)" ]; then
        conda_install swi-prolog
    elif has apt-get && has sudo; then
        apt_install swi-prolog-nox
    else
        say "cannot install SWI-Prolog here: it takes apt-get, Homebrew, or micromamba, mamba or conda"
        exit 3
    fi
}

install_bubblewrap() {
    if is_root && has apt-get; then
        apt_install bubblewrap
    elif [ -n "$(find_conda)" ]; then
        conda_install bubblewrap
    elif has apt-get && has sudo; then
        apt_install bubblewrap
    fi
}

# On Linux, `pysolve check` and `mark` confine students' code with bubblewrap. Everything else works without it,
# so a failure is only reported. Call this after `set_up`, which puts $root/.swipl/bin on PATH.
set_up_confinement() {
    if [ "$(uname -s)" = Linux ] && ! has bwrap; then
        install_bubblewrap </dev/null >&2 || true
        has bwrap || say "could not install bubblewrap, which pysolve needs to confine students' code"
    fi
    # So that activating the environment is enough to find a bubblewrap that was installed here.
    [ ! -x "$root/.swipl/bin/bwrap" ] || ln -sf "$root/.swipl/bin/bwrap" "$root/.venv/bin/bwrap"
}

make_environment() {
    for python in python3 python python3.13 python3.12 python3.11 python3.10 ""; do
        "$python" -c 'import sys; sys.exit(sys.version_info < (3, 10))' 2>/dev/null && break
    done
    if [ -z "$python" ]; then
        say "Python 3.10 or newer is needed"
        exit 3
    fi
    if ! "$python" -c 'import ensurepip' 2>/dev/null && has apt-get; then
        apt_install python3-venv
    fi
    say "making a virtual environment in $root/.venv"
    "$python" -m venv --clear "$root/.venv"
}

extend_path() {
    PATH="$root/.venv/bin:$root/.swipl/bin:$PATH"
    # The bundle for macOS puts nothing on PATH. Its name is swipl-win.app from version 10.1.8.
    for folder in /Applications "${HOME:-}/Applications"; do
        for bundle in "$folder/SWI-Prolog.app" "$folder/swipl-win.app"; do
            [ ! -x "$bundle/Contents/MacOS/swipl" ] || PATH="$PATH:$bundle/Contents/MacOS"
        done
    done
    export PATH
}

set_up() {
    extend_path
    # Stdin and stdout belong to the command that follows.
    {
        has_prolog || install_prolog
        [ -x "$root/.venv/bin/pip" ] && "$root/.venv/bin/python" -c '' 2>/dev/null || make_environment
        # So that activating the environment is enough to find a Prolog that was installed here.
        [ ! -x "$root/.swipl/bin/swipl" ] || ln -sf "$root/.swipl/bin/swipl" "$root/.venv/bin/swipl"
        stamp="$root/.venv/installed-$1"
        wanted="$root $(cksum <"$root/pyproject.toml")"
        if [ "$(cat "$stamp" 2>/dev/null)" != "$wanted" ]; then
            say "installing pysolve and its Python dependencies${1:+, with the extras $1}"
            (cd "$root" && .venv/bin/python -m pip install --quiet --disable-pip-version-check --editable ".${1:+[$1]}")
            echo "$wanted" >"$stamp"
        fi
    } </dev/null >&2
}
