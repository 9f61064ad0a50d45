#!/usr/bin/busybox sh
# The Pi 3's first process. Debian's packages were only unpacked, so it does what little of their set-up is needed.
set -eu
export PATH=/usr/sbin:/usr/bin

cp /usr/share/base-passwd/passwd.master /etc/passwd
cp /usr/share/base-passwd/group.master /etc/group
cp /usr/share/libc-bin/nsswitch.conf /etc
echo 'SUBSYSTEM=="gpio", GROUP="gpio", MODE="0660"' > /etc/udev/rules.d/99-com.rules
echo 'g gpio' > /usr/lib/sysusers.d/gpio.conf
echo table > /etc/hostname
echo 0123456789abcdef0123456789abcdef > /etc/machine-id
printf '[global]\nno-index = true\nfind-links = /media/supplies/wheels\n' > /etc/pip.conf
cp /usr/share/ca-certificates/mozilla/ISRG_Root_X1.crt /etc/ssl/certs/ca-certificates.crt  # pip needs one
depmod

units=/etc/systemd/system
mkdir -p $units/multi-user.target.wants
ln -s ../bench.service $units/multi-user.target.wants/
for unit in getty.target systemd-logind.service systemd-hwdb-update.service ldconfig.service \
    systemd-journal-catalog-update.service; do
    ln -s /dev/null $units/$unit
done
cp /media/supplies/shoectl/tests/vm/guest/bench.service $units

# A unit's sandbox cannot be made on the kernel's first file system, but it can on another mount of that.
mkdir /new
busybox mount --bind / /new
cd /new
busybox mount --move . /
exec chroot . /usr/lib/systemd/systemd --unit=multi-user.target
