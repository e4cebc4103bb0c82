#!/bin/bash
# Installs, upgrades or removes the setsight service on Raspberry Pi OS. See docs/raspberry-pi.md.
set -euo pipefail
umask 022

root=${SETSIGHT_TEST_ROOT:-} # the tests' scratch root; they fake apt-get, systemctl and the like too
clone=$(dirname "$(dirname "$(readlink -f "$0")")")
# A venv cannot be moved, so each install makes a new one in $prefix and points $current at it.
prefix=$root/opt/setsight
current=$prefix/current
launcher=$root/usr/local/bin/setsight
unit=$root/etc/systemd/system/setsight.service
config=$root/etc/setsight/config.toml
models=$root/var/lib/setsight
packages=(python3-venv python3-numpy python3-pil python3-picamera2 python3-rpi-lgpio python3-spidev)

say() { printf '%s\n' "$*" >&2; }

fail() {
    say "error: $*"
    exit 1
}

usage() { echo "usage: sudo $0 [--uninstall]"; }

check_system() {
    local architecture codename
    codename=$(sed -n 's/^VERSION_CODENAME=//p' "$root/etc/os-release" | tr -d '"')
    [[ $codename == bookworm || $codename == trixie ]] ||
        fail "setsight needs Raspberry Pi OS Bookworm or Trixie, and this is ${codename:-another system}"
    architecture=$(dpkg --print-architecture) # not uname: the 32-bit OS runs a 64-bit kernel on a Pi 4 or 5
    case $architecture in
    arm64) ;;
    armhf | armel | i386) fail "this system is 32-bit, and onnxruntime is not made for it: use 64-bit Raspberry Pi OS" ;;
    *) fail "this system is $architecture, not a Raspberry Pi: use \`pip install .\` here" ;;
    esac
    [[ -f $clone/pyproject.toml ]] || fail "$clone is not a clone of setsight: run this script where it lies in one"
}

lock() {
    mkdir -p "$prefix"
    exec 9<"$prefix"
    flock --nonblock 9 || fail "another install.sh is running"
}

install_packages() {
    local package missing=()
    for package in "${packages[@]}"; do
        [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    say "Installing ${missing[*]}"
    apt-get update || say "warning: apt could not refresh all its lists"
    DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends "${missing[@]}" ||
        fail "apt could not install ${missing[*]}: it needs the network and Raspberry Pi OS's own packages"
}

# apt's picamera2 is built for apt's numpy, and cannot be imported beside another.
print_constraints() {
    local numpy
    numpy=$(dpkg-query --show --showformat='${source:Upstream-Version}' python3-numpy)
    echo "numpy==${numpy%%[!0-9.]*}"
    # Later ones need numpy 2, which pip would find out by downloading each.
    [[ $numpy != 1.* ]] || echo "opencv-python-headless<4.12"
}

build_venv() {
    local venv=$1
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
    cp "$clone/systemd/setsight.service" "$venv/"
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
    mkdir -p "$models" # systemd hands it to the user
}

add_config() {
    [[ -e $config || -L $config ]] && return
    mkdir -p "$(dirname "$config")"
    sed 's/^kind = "auto"/kind = "gpio"/' "$clone/device/setsight/config/example.toml" >"$config.new"
    mv "$config.new" "$config"
}

turn_spi_on() {
    [[ -e $root/dev/spidev0.0 ]] && return
    raspi-config nonint do_spi 0 ||
        say "warning: could not turn SPI on: see that /boot/firmware/config.txt has the line dtparam=spi=on"
    udevadm settle || true
    [[ -e $root/dev/spidev0.0 ]] || say "The LCD needs SPI, which starts at the next boot: sudo reboot"
}

# Chained with &&, since callers that test the result switch `set -e` off.
switch_to() {
    ln -sfn "$1" "$current.new" && install -D -m 644 "$1/setsight.service" "$unit.new" &&
        sync --file-system "$prefix" &&
        mv -T "$current.new" "$current" && mv "$unit.new" "$unit" && systemctl daemon-reload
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

# A service that has started may only be showing a fault on the LCD. If so, it exits within this wait.
stays_up() {
    local pid
    systemctl restart setsight && pid=$(systemctl show --value --property=MainPID setsight) && sleep 25 &&
        [[ $pid != 0 && $pid == "$(systemctl show --value --property=MainPID setsight)" ]]
}

start() {
    local venv=$1
    say "Starting the service, and watching it for 25 seconds"
    if stays_up; then
        echo "setsight is installed and running. Its settings are in $config."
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
    turn_spi_on
    switch_to "$venv" || fail "could not put the service in place"
    mkdir -p "$(dirname "$launcher")"
    ln -sfn "$current/bin/setsight" "$launcher"
    systemctl enable --quiet setsight
    start "$venv"
}

uninstall_service() {
    lock
    if [[ -e $unit ]]; then
        systemctl disable --quiet --now setsight
        rm "$unit"
        systemctl daemon-reload
    fi
    [[ $(readlink "$launcher") != "$current/bin/setsight" ]] || rm "$launcher"
    rm -rf "$prefix"
    echo "setsight is removed. Kept: $config, $models and the user setsight."
}

case $* in
"") action=install_service ;;
--uninstall) action=uninstall_service ;;
-h | --help) usage && exit ;;
*) usage >&2 && exit 2 ;;
esac
[[ $(id -u) == 0 ]] || fail "this needs root: sudo $0${1:+ $1}"
"$action"
