"""Make a small Java image for TLC from this Linux machine's own Java, with no registry.

    python tools/java_image.py [NAME]

loads it into the Docker engine. The tests do the same with a private engine.
"""

import re
import shutil
import sys
import tarfile
from pathlib import Path

import docker

from xval.engines.tlc.container import connect
from xval.system import processes
from xval.system.limits import Limits
from xval.system.platforms import this_platform
from xval.system.toolchains import Java, find_java, store

DEFAULT_NAME = "xval-java"
MODULES = (
    "java.base,java.logging,java.management,java.naming,java.rmi,java.xml,"
    "jdk.management,jdk.unsupported"
)


def load_image(client: docker.DockerClient, name: str = DEFAULT_NAME) -> str:
    java = find_java()
    home = store.ensure_installed(
        f"java-image-{java.version}-{this_platform()}",
        lambda folder: pack(java, folder / "image.tar"),
        lambda folder: (folder / "image.tar").exists(),
    )
    client.api.import_image_from_file(
        str(home / "image.tar"), repository=name, changes=["ENV PATH=/java/bin"]
    )
    return name


def pack(java: Java, target: Path) -> None:
    programs = java.path.resolve().parent
    with processes.scratch() as folder, tarfile.open(target, "w", dereference=True) as image:
        runtime = folder / "java"
        if (programs / "jlink").exists():
            jlink: list[str | Path] = [programs / "jlink", "--add-modules", MODULES]
            store.run_step([*jlink, "--output", runtime], "link a Java runtime")
        else:
            shutil.copytree(programs.parent, runtime, ignore_dangling_symlinks=True)
        image.add(runtime, "java")
        binaries = [runtime / "bin" / "java", *runtime.glob("lib/**/*.so")]
        listing = processes.run(["ldd", *binaries], limits=Limits()).output
        for library in sorted(set(re.findall(r"(/\S+) \(0x", listing))):
            if not Path(library).is_relative_to(folder):
                image.add(library)


if __name__ == "__main__":
    print(load_image(connect(), *sys.argv[1:]))
