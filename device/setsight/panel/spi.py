"""The LCD's SPI device, and what to do when it cannot be had."""

from setsight.config.settings import LcdSettings


def device_name(lcd: LcdSettings) -> str:
    return f"spidev{lcd.spi_port}.{lcd.spi_device}"


def switched_off(lcd: LcdSettings) -> str:
    line = "dtoverlay=spi1-2cs" if lcd.spi_port else "dtparam=spi=on"
    return f"SPI is off (there is no /dev/{device_name(lcd)}): add `{line}` to /boot/firmware/config.txt, and reboot"


def forbidden(lcd: LcdSettings) -> str:
    remedy = "join the spi group with `sudo usermod -aG spi $USER`, and log in again"
    return f"no permission for /dev/{device_name(lcd)}: {remedy}"
