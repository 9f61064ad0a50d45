"""Debian machines under QEMU, each with one emulated CPU at work and no network."""

import json
import socket
import subprocess
import threading
import time
from contextlib import ExitStack, contextmanager, suppress

PATIENCE_SECONDS = 1800  # for any one answer, by the host's clock
# The guest's clock counts instructions, 2 ns each, so a busy host cannot trip its watchdog or the table's timers.
# KVM cannot count them, so it is not used.
EMULATION = (
    "setpriv --pdeathsig KILL qemu-system-{} -accel tcg -icount shift=1 -nodefaults -nic none -display none"
)
KERNEL = "quiet cgroup_disable=memory"  # a stock Pi has no memory cgroup either
KERNEL += " mitigations=off cryptomgr.notests norandmaps"  # these only save emulation


class Machine:
    @contextmanager
    def _running(self, words, log):
        """It ends with a power cut: whatever the guest's kernel has not sent to the disk is lost."""
        words = [*words, "-chardev", f"file,id=console,path={log},append=on", "-mon", "monitor,mode=control"]
        with ExitStack() as stack:
            self._wires, far_ends = {}, []
            for name in ("monitor", "bench", "serial"):
                near, far = map(stack.enter_context, socket.socketpair())
                near.settimeout(PATIENCE_SECONDS)
                self._wires[name] = stack.enter_context(near.makefile("rw"))
                words += ["-chardev", f"socket,id={name},fd={far.fileno()}"]
                far_ends.append(far)
            qemu = stack.enter_context(subprocess.Popen(words, pass_fds=[far.fileno() for far in far_ends]))
            stack.callback(qemu.kill)
            for far in far_ends:
                far.close()
            self.qemu("qmp_capabilities")
            assert "ready" in self._wires["bench"].readline(), f"It did not start. See {log}"
            try:
                yield self
            except AssertionError as failure:
                with suppress(AssertionError, OSError):
                    failure.add_note(f"The guest's log:\n{self.run('sudo journalctl -n 30')}")
                raise

    def qemu(self, command, **arguments):
        return self._ask("monitor", {"execute": command, "arguments": arguments})

    def bench(self, method, *arguments):
        """Calls a method of guest/bench.py."""
        return self._ask("bench", [method, *arguments])

    def send_serial(self, text):
        print(text, end="", file=self._wires["serial"], flush=True)

    def run(self, script, typed=""):
        self.bench("start", script, typed)
        code, output = self.bench("finish", 600)
        assert code == 0, f"This ended with {code}:\n{script}\n{output}"
        return output.strip()

    def until(self, what, look, wanted=True, seconds=30):
        """Waits by the guest's clock."""
        for _ in range(seconds * 5):
            if (seen := look()) == wanted:
                return
            self.bench("sleep", 0.2)
        raise AssertionError(f"{what}: expected {wanted!r}, but found {seen!r}")

    def _ask(self, name, request):
        print(json.dumps(request), file=self._wires[name], flush=True)
        for line in self._wires[name]:
            answer = json.loads(line)
            assert "error" not in answer, f"{request}: {answer['error']}"
            if "return" in answer:
                return answer["return"]
        raise AssertionError("QEMU has stopped")


class Pc(Machine):
    def __init__(self, images, image, supplies, folder):
        self._images, self._supplies = images, supplies
        self._disk = folder / f"{image}.qcow2"
        backing = ("-F", "raw", "-b", images / f"{image}.img")
        subprocess.run(["qemu-img", "create", "-q", "-f", "qcow2", *backing, self._disk], check=True)

    def powered(self, header):
        words = [
            *EMULATION.format("x86_64").split(),
            "-m",
            "1G",
            "-cpu",
            "Nehalem",
        ]  # lgpio's wheel needs SSE4
        words += ["-kernel", self._images / "kernel", "-initrd", self._images / "initrd"]
        words += ["-append", f"{KERNEL} root=/dev/vda rw console=ttyS0 header={header}"]
        words += ["-drive", f"file={self._disk},if=virtio,cache=unsafe"]
        words += ["-drive", f"file={self._supplies},if=virtio,format=raw,readonly=on"]
        for device in (
            "qemu-xhci",
            "virtio-rng-pci",
            "virtio-serial-pci",
            "virtserialport,chardev=bench,name=bench",
        ):
            words += ["-device", device]
        return self._running([*words, "-serial", "chardev:console"], self._disk.with_suffix(".log"))


class Pi3(Machine):
    """It runs from memory. QEMU has no power manager for it, and its pins give no interrupts."""

    def __init__(self, image, initrd, folder):
        self._image, self._initrd, self._log = image, initrd, folder / "pi3.log"

    def powered(self):
        kernel = f"{KERNEL} rdinit=/media/supplies/shoectl/tests/vm/guest/pi3-init.sh"
        kernel += (
            " earlycon=pl011,0x3f201000 keep_bootcon console=tty0 initcall_blacklist=bcm2835_pm_driver_init"
        )
        kernel += " systemd.log_target=kmsg printk.devkmsg=on loglevel=7"
        kernel += " pinctrl_bcm2835.persist_gpio_outputs=1"  # as a Raspberry Pi kernel has it
        words = [*EMULATION.format("aarch64").split(), "-M", "raspi3b", "-append", kernel]
        words += ["-kernel", self._image / "kernel", "-dtb", self._image / "dtb", "-initrd", self._initrd]
        return self._running([*words, "-serial", "chardev:console", "-serial", "chardev:bench"], self._log)


_STARTED = time.monotonic()


def checked(words):
    minutes, seconds = divmod(round(time.monotonic() - _STARTED), 60)
    print(f"{minutes:2}:{seconds:02}  {threading.current_thread().name}  ok  {words}", flush=True)
