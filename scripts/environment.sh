# shellcheck shell=bash disable=SC2034,SC2154
# Installs what twofold needs and puts it on the PATH. Sourced by ./dev, which sets `root`.
#
# TWOFOLD_SETUP=conda|apt chooses the source of packages; TWOFOLD_ENV, where they are kept.

cache=${XDG_CACHE_HOME:-$HOME/.cache}/twofold
# A clang++ with libFuzzer, if the set-up installs one.
clang=

# A file whose presence says that the packages listed in "$@" are installed.
stamp_for() {
  echo "$environment/.installed-$(cat "$@" | cksum | cut -d' ' -f1)"
}

enter_conda() {
  local tool=$1 stamp
  environment=${TWOFOLD_ENV:-$cache/env}
  stamp=$(stamp_for "$root/environment.yml")
  if [[ ! -f "$stamp" ]]; then
    echo "Installing the conda-forge environment in $environment" >&2
    if [[ "$tool" == micromamba ]]; then
      local verb=create
      [[ -d "$environment/conda-meta" ]] && verb=install
      "$tool" "$verb" --yes --quiet --prefix "$environment" --file "$root/environment.yml" >&2
    else
      "$tool" env update --quiet --prefix "$environment" --file "$root/environment.yml" >&2
    fi
    touch "$stamp"
  fi
  export CONDA_PREFIX=$environment CMAKE_PREFIX_PATH=$environment
  export JAVA_HOME=$environment/lib/jvm CC=$environment/bin/gcc CXX=$environment/bin/g++
  clang=$environment/bin/clang++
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

enter_apt() {
  local stamp packages
  environment=${TWOFOLD_ENV:-$cache/venv}
  stamp=$(stamp_for "$root/scripts/apt-packages.txt" "$root/scripts/requirements.txt")
  if [[ ! -f "$stamp" ]]; then
    echo "Installing system packages, and Python packages in $environment" >&2
    mapfile -t packages < <(grep -v '^#' "$root/scripts/apt-packages.txt")
    # Debian's npm conflicts with a Node.js from elsewhere, which brings its own.
    command -v npm >/dev/null || packages+=(nodejs npm)
    apt_install "${packages[@]}"
    /usr/bin/python3 -m venv "$environment"
    "$environment/bin/pip" install --quiet -r "$root/scripts/requirements.txt" >&2
    # The tests need nginx. It is only unpacked, since installing it would start a web server.
    (cd "$environment" && apt-get download -qq nginx && dpkg-deb -x nginx_*.deb nginx &&
      rm nginx_*.deb && ln -sf ../nginx/usr/sbin/nginx bin/nginx) >&2
    touch "$stamp"
  fi
  export CC=/usr/bin/gcc CXX=/usr/bin/g++
}

enter_environment() {
  local tool found=
  if [[ "${TWOFOLD_SETUP:-conda}" == conda ]]; then
    for tool in micromamba mamba conda; do
      if command -v "$tool" >/dev/null; then found=$tool && break; fi
    done
  fi
  if [[ -n "$found" ]]; then
    enter_conda "$found"
  elif [[ "${TWOFOLD_SETUP:-apt}" == apt ]] && command -v apt-get >/dev/null; then
    enter_apt
  else
    echo "error: ./dev needs micromamba, mamba or conda on the PATH, or Debian's apt-get." >&2
    exit 1
  fi
  export PATH=$root/build/bin:$environment/bin:$PATH
  export PYTHONPATH=$root/build/python${PYTHONPATH:+:$PYTHONPATH}
  export CCACHE_BASEDIR=$root CCACHE_NOHASHDIR=1
}
