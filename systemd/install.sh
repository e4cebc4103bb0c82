#!/bin/bash
# Installs, upgrades or removes the setsight service on Raspberry Pi OS. See docs/guide/raspberry-pi.md.
set -euo pipefail
umask 022

root=${SETSIGHT_TEST_ROOT:-} # the tests' scratch root; they fake apt-get, systemctl and the like too
clone=$(dirname "$(dirname "$(readlink -f "$0")")")
# A venv cannot be moved, so each install makes a new one in $prefix and points $current at it.
prefix=$root/opt/setsight
current=$prefix/current
launcher=$root/usr/local/bin/setsight
unit_folder=$root/etc/systemd/system
units=(setsight.service setsight-machine.service setsight-machine.socket setsight-update.service)
hotspot=5e75167b-0000-4000-8000-000000000081 # its profile in NetworkManager
config=$root/etc/setsight/config.toml
state=$root/var/lib/setsight
packages=(python3-venv python3-numpy python3-pil python3-picamera2 python3-rpi-lgpio python3-spidev git iw dnsmasq-base)
oldest_picamera2=0.3.20

say() { printf '%s\n' "$*" >&2; }

fail() {
    say "error: $*"
    exit 1
}

usage() {
    echo "usage: sudo $0 [--build camera|lights|panel | --no-link]"
    echo "       sudo $0 --uninstall"
}

check_system() {
    local architecture codename
    codename=$(sed -n 's/^VERSION_CODENAME=//p' "$root/etc/os-release" | tr -d '"')
    [[ $codename == bookworm || $codename == trixie ]] ||
        fail "setsight needs Raspberry Pi OS Bookworm or Trixie, and this is ${codename:-another system}"
    architecture=$(dpkg --print-architecture) # not uname: the 32-bit OS runs a 64-bit kernel on a Pi 4 or 5
    case $architecture in
    arm64) ;;
    armhf | armel | i386) fail "this system is 32-bit, and onnxruntime is not made for it: use 64-bit Raspberry Pi OS" ;;
    *) fail "this system is $architecture, not a Raspberry Pi: follow docs/guide/install.md here" ;;
    esac
    [[ -f $clone/pyproject.toml ]] || fail "$clone is not a clone of setsight: run this script where it lies in one"
}

lock() {
    mkdir -p "$prefix"
    exec 9<"$prefix"
    flock --nonblock 9 || fail "another install.sh is running"
}

version_of() { dpkg-query --show --showformat='${source:Upstream-Version}' "$1"; }

is_ready() {
    [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$1" 2>/dev/null) == installed ]] || return 1
    [[ $1 != python3-picamera2 ]] || dpkg --compare-versions "$(version_of "$1")" ge "$oldest_picamera2"
}

# apt-get also upgrades each package that it is asked to install.
install_packages() {
    local package missing=()
    for package in "${packages[@]}"; do
        is_ready "$package" || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    say "Installing ${missing[*]}"
    apt-get update || say "warning: apt could not refresh all its lists"
    DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends "${missing[@]}" ||
        fail "apt could not install ${missing[*]}: it needs the network and Raspberry Pi OS's own packages"
    is_ready python3-picamera2 ||
        fail "apt has no picamera2 from $oldest_picamera2 on: run \`sudo apt update && sudo apt full-upgrade\`"
}

# apt's picamera2 is built for apt's numpy, and cannot be imported beside another.
print_constraints() {
    local numpy
    numpy=$(version_of python3-numpy)
    echo "numpy==${numpy%%[!0-9.]*}"
    # Later ones need numpy 2, which pip would find out by downloading each.
    [[ $numpy != 1.* ]] || echo "opencv-python-headless<4.12"
}

# Prints what an update from the page starts from: the URL and the branch that the clone follows, and its commit.
print_origin() {
    local git=(git -c "safe.directory=$clone" -C "$clone") upstream
    [[ -e $clone/.git ]] && upstream=$("${git[@]}" rev-parse --abbrev-ref '@{upstream}' 2>/dev/null) &&
        "${git[@]}" remote get-url "${upstream%%/*}" && echo "${upstream#*/}" && "${git[@]}" rev-parse HEAD
}

build_venv() {
    local venv=$1 unit
    say "Installing setsight in $venv"
    "$root/usr/bin/python3" -I -m venv --system-site-packages "$venv" || fail "could not make a venv in $prefix"
    print_constraints >"$venv/constraints.txt"
    # Trixie keeps /tmp in memory, and a Zero 2 W has little.
    TMPDIR=$root/var/tmp "$venv/bin/python" -I -m pip install --no-cache-dir --prefer-binary \
        --constraint "$venv/constraints.txt" "${clone}[pi]" || fail "pip could not install setsight"
    # Old releases of luma bring in the original RPi.GPIO, which would hide the system's rpi-lgpio.
    if compgen -G "$venv/lib/python3*/site-packages/RPi" >/dev/null; then
        "$venv/bin/python" -I -m pip uninstall --yes RPi.GPIO || fail "pip could not remove RPi.GPIO"
    fi
    for unit in "${units[@]}"; do
        cp "$clone/systemd/$unit" "$venv/"
    done
    (umask 077 && print_origin >"$venv/origin") || rm "$venv/origin" # a URL can hold a password
    "$venv/bin/python" -I -c '
import luma.lcd.device, luma.led_matrix.device, picamera2, setsight.cli
setsight.Reader()' || fail "the new version cannot load its libraries or its model"
}

add_user() {
    local group
    for group in video gpio spi; do
        groupadd --system --force "$group" # a missing one would stop the unit from starting
    done
    getent passwd setsight >/dev/null ||
        useradd --system --user-group --no-create-home --home-dir /var/lib/setsight --shell /usr/sbin/nologin setsight
    mkdir -p "$state"
    chown setsight: "$state"
}

# Prints the sed command that sets one key in one section of the config.
setting() { printf '/^\\[%s\\]/,/^\\[/s/^%s = .*/%s = %s/\n' "$1" "$2" "$2" "$3"; }

first_settings() {
    echo '1s/, each at its default//'
    setting web enabled true
    setting web host '"0.0.0.0"'
    if [[ $build == camera ]]; then setting panel kind '"none"'; else setting panel kind '"gpio"'; fi
    [[ $build != lights ]] || setting panel.lcd enabled false
}

add_config() {
    if [[ -e $config || -L $config ]]; then
        [[ ! $build ]] || say "warning: $config is kept as it is, so --build has no effect: change [panel] there"
        return
    fi
    mkdir -p "$(dirname "$config")"
    sed "$(first_settings)" "$clone/device/setsight/config/example.toml" >"$config.new"
    mv "$config.new" "$config"
}

# Each step is tested, since callers that test the result switch `set -e` off. An earlier version may lack a unit.
switch_to() {
    local unit
    ln -sfn "$1" "$current.new" && mkdir -p "$unit_folder" || return
    for unit in "${units[@]}"; do
        [[ ! -e $1/$unit ]] || install -m 644 "$1/$unit" "$unit_folder/$unit.new" || return
    done
    sync --file-system "$prefix" && systemctl stop 'setsight-machine.*' && mv -T "$current.new" "$current" || return
    for unit in "${units[@]}"; do
        if [[ -e $1/$unit ]]; then mv "$unit_folder/$unit"{.new,}; else rm -f "$unit_folder/$unit"; fi || return
    done
    systemctl daemon-reload
}

# Runs at every exit: goes back if the install failed, and deletes the venvs that are not in use.
finish() {
    local status=$? venv
    if ((status)) && [[ $earlier ]]; then
        if [[ $(readlink "$current") != "$earlier" ]]; then
            { switch_to "$earlier" && systemctl --no-block restart setsight; } || true
        fi
        [[ $(readlink "$current") != "$earlier" ]] || say "The earlier install is still in place."
    fi
    for venv in "$prefix"/venv.*; do
        [[ $venv == "$(readlink "$current")" ]] || rm -rf "$venv"
    done
}

# Fails unless each runs. Without the root side, no later update could mend a bad one.
print_processes() {
    local service
    for service in setsight setsight-machine; do
        [[ ! -e $current/$service.service ]] ||
            systemctl show --value --property=MainPID "$service" | grep -vx 0 || return
    done
}

# A service that has started may only be showing a fault on the LCD. If so, it exits within this wait.
stays_up() {
    local before
    systemctl restart setsight && before=$(print_processes) && sleep 25 && [[ $before == "$(print_processes)" ]]
}

start() {
    local venv=$1 report
    say "Starting the service, and watching it for 25 seconds"
    if stays_up; then
        echo "setsight is installed and running. Its settings are in $config."
        # With the web view on, it also stays up while it waits for a camera.
        report=$(systemctl show --value --property=StatusText setsight) || true
        [[ ! $report ]] || echo "It reports: $report"
        return
    fi
    # Blame the upgrade only if the earlier version does stay up: the camera may just be unplugged.
    if [[ $earlier ]]; then
        if switch_to "$earlier" && stays_up; then
            fail "the new version does not stay up: see \`journalctl -u setsight\`"
        fi
        switch_to "$venv" || fail "could not put the service in place"
        systemctl --no-block restart setsight
    fi
    echo "setsight is installed, but does not stay up yet, and will keep trying. See \`journalctl -u setsight\`."
}

# As the service's user, who must own the token. With the web view off, this says how to turn it on.
invite() {
    local link=(runuser -u setsight -- "$current/bin/setsight" link --config "$config")
    echo
    { "${link[@]}" 2>/dev/null || true; } | "$current/bin/python" -I -m setsight.machine hotspot ||
        say "warning: the Pi cannot open a hotspot"
    echo
    "${link[@]}" || return 0
    echo "Open this link, or scan its code, on your home network. \`sudo setsight link\` shows it again."
    echo "The browser will warn that the connection is not private: choose Advanced or Show Details, and go on."
}

install_service() {
    local venv
    check_system
    lock
    earlier=
    [[ ! -f $current/setsight.service ]] || earlier=$(readlink "$current")
    trap finish EXIT
    trap 'exit 1' HUP INT TERM

    install_packages
    venv=$(mktemp -d "$prefix/venv.XXXXXX")
    chmod 755 "$venv"
    build_venv "$venv"
    add_user
    add_config
    switch_to "$venv" || fail "could not put the service in place"
    mkdir -p "$(dirname "$launcher")"
    ln -sfn "$current/bin/setsight" "$launcher"
    systemctl enable --quiet setsight
    start "$venv"
    [[ $no_link ]] || invite
}

uninstall_service() {
    lock
    if [[ -e $unit_folder/setsight.service ]]; then
        systemctl disable --quiet --now setsight
        systemctl stop 'setsight-machine.*' 'setsight-update.*'
        rm -f "${units[@]/#/$unit_folder/}"
        systemctl daemon-reload
    fi
    [[ $(readlink "$launcher") != "$current/bin/setsight" ]] || rm "$launcher"
    rm -rf "$prefix"
    echo "setsight is removed. Kept: $config, $state, the user setsight and the networks that it joined."
    # Last, since this may be what the terminal is connected through.
    nmcli connection delete uuid "$hotspot" >/dev/null 2>&1 || true
}

build='' no_link=''
case $* in
"") action=install_service ;;
--build[\ =]camera | --build[\ =]lights | --build[\ =]panel) action=install_service build=${2:-${1#*=}} ;;
--no-link) action=install_service no_link=yes ;;
--uninstall) action=uninstall_service ;;
-h | --help) usage && exit ;;
*) usage >&2 && exit 2 ;;
esac
[[ $(id -u) == 0 ]] || fail "this needs root: sudo $0${1:+ $*}"
"$action"
