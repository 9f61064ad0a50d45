"""A Debian machine under QEMU, with one emulated CPU and no network."""

import json
import socket
import subprocess
import threading
import time
from contextlib import ExitStack, contextmanager, suppress

PATIENCE_SECONDS = 1800  # for any one answer, by the host's clock
# The guest's clock counts instructions, 2 ns each, so a busy host cannot trip its watchdog or the table's timers.
# KVM cannot count them, so it is not used.
PROCESSOR = "-accel tcg -smp 1 -icount shift=1 -m 1G -cpu Nehalem"  # lgpio's wheel needs SSE4
KERNEL = (
    "root=/dev/vda rw console=ttyS0 quiet cgroup_disable=memory"  # a stock Pi has no memory cgroup either
    " mitigations=off cryptomgr.notests norandmaps"  # these only save emulation
)
DEVICES = (
    "-nodefaults -nic none -display none -device qemu-xhci -device virtio-rng-pci -device virtio-serial-pci"
)


class Machine:
    def __init__(self, images, image, supplies, folder):
        self._images, self._supplies = images, supplies
        self._disk = folder / f"{image}.qcow2"
        backing = ("-F", "raw", "-b", images / f"{image}.img")
        subprocess.run(["qemu-img", "create", "-q", "-f", "qcow2", *backing, self._disk], check=True)

    @contextmanager
    def powered(self, header):
        """It ends with a power cut: whatever the guest's kernel has not sent to the disk is lost."""
        words = ["setpriv", "--pdeathsig", "KILL", "qemu-system-x86_64", *PROCESSOR.split(), *DEVICES.split()]
        words += ["-kernel", self._images / "kernel", "-initrd", self._images / "initrd"]
        words += ["-append", f"{KERNEL} header={header}"]
        words += ["-drive", f"file={self._disk},if=virtio,cache=unsafe"]
        words += ["-drive", f"file={self._supplies},if=virtio,format=raw,readonly=on"]
        words += ["-chardev", f"file,id=console,path={self._disk.with_suffix('.log')},append=on"]
        words += ["-serial", "chardev:console", "-mon", "monitor,mode=control"]
        words += ["-device", "virtserialport,chardev=bench,name=bench"]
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
            self.bench("sleep", 0)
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


_STARTED = time.monotonic()


def checked(words):
    minutes, seconds = divmod(round(time.monotonic() - _STARTED), 60)
    print(f"{minutes:2}:{seconds:02}  {threading.current_thread().name}  ok  {words}", flush=True)
