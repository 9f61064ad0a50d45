#!/bin/sh
# Run once, inside the new Debian: makes it like Raspberry Pi OS Lite wherever shoectl could tell.
set -eu
cd "$(dirname "$0")"
kernel=$(ls /lib/modules)

# Debian builds neither gpio-sim nor gpio-mockup.
tar -xf /usr/src/linux-source-*.tar.xz --wildcards --transform 's,.*/,,' \
    '*/drivers/gpio/gpio-sim.c' '*/drivers/gpio/gpiolib.h' '*/kernel/irq/irq_sim.c'
echo 'obj-m := pi5.o gpio-sim.o sc16is7xx.o' > Kbuild
make -s -C "/lib/modules/$kernel/build" M="$PWD" modules
install -D -t "/lib/modules/$kernel/extra" pi5.ko gpio-sim.ko sc16is7xx.ko
depmod "$kernel"
mktirfs -o /boot/initrd -m no -M no --include-modules=virtio_pci,virtio_blk,crc32c_generic,ext4 "$kernel"
cp /boot/vmlinuz-* /boot/kernel
cp bench.service /etc/systemd/system
rm -r /usr/src/*

for group in gpio spi i2c; do groupadd --system --force $group; done
useradd --create-home --shell /bin/bash pi
echo 'pi ALL=(ALL) NOPASSWD: ALL' > /etc/sudoers.d/pi
cat > /etc/udev/rules.d/99-com.rules <<RULES
SUBSYSTEM=="gpio", GROUP="gpio", MODE="0660"
SUBSYSTEM=="i2c-dev", GROUP="i2c", MODE="0660"
RULES
mkdir -p /usr/lib/systemd/journald.conf.d
printf '[Journal]\nStorage=volatile\n' > /usr/lib/systemd/journald.conf.d/40-rpi-volatile-storage.conf

# There is no network: the broker is this machine, and wheels come from the second disk.
echo table > /etc/hostname
echo '127.0.0.1 localhost table broker.casino.example' > /etc/hosts
rm -f /etc/resolv.conf /etc/apt/sources.list /etc/apt/sources.list.d/*
printf '[global]\nno-index = true\nfind-links = /media/supplies/wheels\n' > /etc/pip.conf
printf '/dev/vda / ext4 noatime 0 1\n/dev/vdb /media/supplies ext4 ro 0 0\n' > /etc/fstab
systemctl mask apt-daily.timer apt-daily-upgrade.timer dpkg-db-backup.timer e2scrub_all.timer \
    e2scrub_reap.service fstrim.timer serial-getty@ttyS0.service getty-static.service
systemctl enable bench.service
