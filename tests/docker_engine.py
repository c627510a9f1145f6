"""A private Docker engine that touches no network settings."""

import os
import shutil
import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import docker
import psutil


class NoEngine(Exception):
    pass


class PrivateEngine:
    def __init__(self):
        # Not pytest's folder, whose name is too long for a socket.
        self.folder = Path(tempfile.mkdtemp(prefix="dockerd-"))
        self.host = f"unix://{self.folder}/docker.sock"
        self.client = docker.DockerClient(self.host, version="1.41")
        self.process = None

    def start(self):
        program = shutil.which("dockerd") or shutil.which("dockerd", path="/usr/sbin")
        if not program or os.geteuid() != 0:
            raise NoEngine("a private Docker engine needs dockerd and root")
        (self.folder / "daemon.json").write_text("{}")
        command = [
            *(program, "--iptables=false", "--ip6tables=false", "--bridge=none"),
            *("--ip-forward=false", "--ip-masq=false", "-H", self.host),
            *("--data-root", self.folder / "data", "--exec-root", self.folder / "run"),
            *("--pidfile", self.folder / "pid", "--config-file", self.folder / "daemon.json"),
        ]
        with (self.folder / "log").open("w") as log:
            self.process = subprocess.Popen(command, stdout=log, stderr=log)
        deadline = time.monotonic() + 120
        while self.process.poll() is None and time.monotonic() < deadline:
            with suppress(OSError):
                self.client.ping()
                self.client.api.close()
                self.client = docker.DockerClient(self.host)
                return
            time.sleep(0.2)
        raise NoEngine(f"dockerd would not start: {(self.folder / 'log').read_text()[-500:]}")

    def crash(self):
        """Kill the engine outright, and wait for its containerd to follow."""
        children = psutil.Process(self.process.pid).children()
        self.process.kill()
        self.process.wait()
        psutil.wait_procs(children, timeout=10)
        (self.folder / "pid").unlink()

    def stop(self):
        if self.process is not None:
            self.process.terminate()
            self.process.wait()
        for mount in reversed(psutil.disk_partitions(all=True)):
            if Path(mount.mountpoint).is_relative_to(self.folder):
                subprocess.run(["umount", mount.mountpoint], check=False)
        shutil.rmtree(self.folder, ignore_errors=True)
