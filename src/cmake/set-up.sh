# shellcheck shell=bash
# Shared by the run scripts: installing missing packages, and building.

# shellcheck disable=SC2034
build_packages=(gcc libc6-dev make cmake zlib1g-dev libutf8proc-dev libprotobuf-c-dev
    protobuf-c-compiler libonnx-dev pkg-config)
cores=$(getconf _NPROCESSORS_ONLN)

as_root() {
    if [ "$(id -u)" -eq 0 ]; then "$@"; else sudo "$@"; fi
}

# Installs those of the named Debian packages that are missing, and says so. Elsewhere it does
# nothing, and CMake names whatever it cannot find.
need_packages() {
    command -v apt-get >/dev/null || return 0
    local package missing=()
    local apt=(as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=120)
    for package in "$@"; do
        [[ $(dpkg-query -W -f '${db:Status-Status} ' "$package" 2>/dev/null) == installed* ]] ||
            missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    echo "Installing missing packages: ${missing[*]}"
    "${apt[@]}" update || true # One stale source need not stop the install.
    "${apt[@]}" install -y --no-install-recommends "${missing[@]}" >/dev/null || {
        echo "Could not install them; as root, run: apt-get install ${missing[*]}" >&2
        return 1
    }
}

# build_in FOLDER TARGET [CMAKE_OPTION...]. The build's output is shown only if it fails.
build_in() {
    local folder=$1 target=$2 log
    shift 2
    echo "Building in $folder/"
    log=$(cmake -B "$folder" "$@" 2>&1 &&
        cmake --build "$folder" --target "$target" --parallel "$cores" 2>&1) || {
        echo "$log" >&2
        return 1
    }
}

# run_tests FOLDER [CTEST_OPTION...]
run_tests() {
    ctest --test-dir "$1" --output-on-failure --no-tests=error --parallel "$cores" "${@:2}"
}
