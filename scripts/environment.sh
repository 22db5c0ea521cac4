# shellcheck shell=bash disable=SC2034,SC2154
# Installs what twofold needs and puts it on the PATH. Sourced by ./dev, which sets `root`.
#
# Packages come in layers, each installed when a command first needs it. The layer `program` is
# environment.yml or apt-packages.txt. Any other is layers/NAME.conda, or NAME.apt and NAME.pip.
#
# TWOFOLD_SETUP=conda|apt chooses the source of packages; TWOFOLD_ENV, where they are kept.

cache=${XDG_CACHE_HOME:-$HOME/.cache}/twofold
# The program that installs from conda-forge, or nothing with Debian's packages.
conda=
# A clang++ with libFuzzer, if the set-up has one.
clang=

# packages KIND LAYER... prints what those layers need from conda, apt or pip.
packages() {
  local layer
  for layer in "${@:2}"; do
    case $layer.$1 in
      program.conda) sed -n '/^dependencies:/,$s/^  - //p' "$root/environment.yml" ;;
      program.apt) grep -v '^#' "$root/scripts/apt-packages.txt" ;;
      *) grep -sv '^#' "$root/scripts/layers/$layer.$1" || true ;;
    esac
  done
}

# A file whose presence says that a layer is installed as it is now listed.
stamp_of() {
  local kind
  echo "$environment/.installed-$1-$(for kind in conda apt pip; do packages $kind "$1"; done | cksum | cut -d' ' -f1)"
}

# Whether a layer was ever installed.
has_layer() {
  compgen -G "$environment/.installed-$1-*" >/dev/null
}

# The program's pins are given each time, so that no later layer can override them.
install_from_conda() {
  local verb=create specs
  [[ -d "$environment/conda-meta" ]] && verb=install
  mapfile -t specs < <(packages conda program "$@" | sort -u)
  "$conda" $verb --yes --quiet --override-channels --channel conda-forge --prefix "$environment" \
    "${specs[@]}" >&2
}

apt_install() {
  local sudo=()
  [[ $EUID -eq 0 ]] || sudo=(sudo)
  "${sudo[@]}" apt-get update -qq >&2
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "$@" >&2
}

# The tests of web pages need Chromium, which conda-forge lacks. Where Debian's cannot be installed
# without asking for a password they are skipped, or fail if CI is set.
install_browser() {
  if command -v chromedriver >/dev/null; then return; fi
  if grep -qs '^ID=debian' /etc/os-release && { [[ $EUID -eq 0 ]] || sudo -n true 2>/dev/null; }; then
    echo "Installing Chromium for the tests of web pages" >&2
    apt_install chromium chromium-driver || true
  fi
}

install_from_debian() {
  local system python
  mapfile -t system < <(packages apt "$@")
  mapfile -t python < <(packages pip "$@")
  # Debian's npm conflicts with a Node.js from elsewhere, which brings its own.
  if [[ " $* " == *" checks "* ]] && ! command -v npm >/dev/null; then system+=(nodejs npm); fi
  mkdir -p "$environment"
  ((${#system[@]} == 0)) || apt_install "${system[@]}"
  if ((${#python[@]} > 0)); then
    /usr/bin/python3 -m venv "$environment"
    "$environment/bin/pip" install --quiet "${python[@]}" >&2
  fi
  # The tests need nginx. It is only unpacked, since installing it would start a web server.
  if [[ " $* " == *" checks "* ]]; then
    (cd "$environment" && apt-get download -qq nginx && dpkg-deb -x nginx_*.deb nginx &&
      rm nginx_*.deb && ln -sf ../nginx/usr/sbin/nginx bin/nginx) >&2
  fi
}

# need [LAYER...] installs those of the layers that are missing, and what the program needs.
need() {
  local layer missing=()
  for layer in program "$@"; do
    [[ -f "$(stamp_of "$layer")" ]] || missing+=("$layer")
  done
  ((${#missing[@]} > 0)) || return 0
  echo "Installing the packages for: ${missing[*]} (in $environment)" >&2
  if [[ -n "$conda" ]]; then install_from_conda "${missing[@]}"; else install_from_debian "${missing[@]}"; fi
  for layer in "${missing[@]}"; do touch "$(stamp_of "$layer")"; done
  hash -r
}

# Installs what scripts/package.py needs. Its layer has another Python and another SQLite than the
# rest, so it gets a prefix of its own, `packaging`.
need_packaging() {
  if [[ -z "$conda" ]]; then
    echo "error: ./dev package needs micromamba, mamba or conda. The packages carry every format," \
      "and a build from Debian's packages has no Parquet." >&2
    exit 1
  fi
  need python
  packaging=$environment-packaging
  local environment=$packaging specs python
  [[ ! -f "$(stamp_of package)" ]] || return 0
  echo "Installing the packages for: package (in $packaging)" >&2
  mapfile -t specs < <(packages conda package)
  mapfile -t python < <(packages pip package)
  rm -rf "$packaging"
  "$conda" create --yes --quiet --override-channels --channel conda-forge --prefix "$packaging" \
    "${specs[@]}" >&2
  "$packaging/bin/python" -m pip install --quiet --root-user-action=ignore "${python[@]}" >&2
  touch "$(stamp_of package)"
}

enter_environment() {
  local tool
  if [[ "${TWOFOLD_SETUP:-conda}" == conda ]]; then
    for tool in micromamba mamba conda; do
      if conda=$(command -v "$tool"); then break; fi
    done
  fi
  if [[ -n "$conda" ]]; then
    environment=${TWOFOLD_ENV:-$cache/env}
    export CONDA_PREFIX=$environment CMAKE_PREFIX_PATH=$environment
    export JAVA_HOME=$environment/lib/jvm CC=$environment/bin/gcc CXX=$environment/bin/g++
    clang=$environment/bin/clang++
  elif [[ "${TWOFOLD_SETUP:-apt}" == apt ]] && command -v apt-get >/dev/null; then
    environment=${TWOFOLD_ENV:-$cache/venv}
    export CC=/usr/bin/gcc CXX=/usr/bin/g++
  else
    echo "error: ./dev needs micromamba, mamba or conda on the PATH, or Debian's apt-get." >&2
    exit 1
  fi
  export PATH=$root/build/bin:$environment/bin:$PATH
  export PYTHONPATH=$root/build/python${PYTHONPATH:+:$PYTHONPATH}
  export R_LIBS=$root/build/r${R_LIBS:+:$R_LIBS}
  export CCACHE_BASEDIR=$root CCACHE_NOHASHDIR=1
}
