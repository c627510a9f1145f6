"""A stand-in for elan. Like elan, it installs whatever it is asked to run, under either name."""

SCRIPT = """\
#!/bin/sh
home=${0%/*}/..
case "${0##*/} $1" in
"elan toolchain") while read -r name; do echo "$name"; done < "$home/installed"; exit;;
"elan run") shift; [ "$1" = --install ] && shift; wanted=$1; shift 2;;
*) wanted=leanprover/lean4:v4.99.0;;
esac
while read -r name; do [ "${name% *}" = "$wanted" ] && present=1; done < "$home/installed"
if [ -z "$present" ]; then
    [ -e "$home/offline" ] && exit 1
    echo "$wanted" >> "$home/installed"
fi
case "$1" in
--version) echo "Lean (version ${wanted##*[:v]}, Release)";;
--print-prefix) echo "$home";;
esac
"""


class FakeElan:
    def __init__(self, home):
        self.home = home
        self.bin = home / "bin"
        self.bin.mkdir(parents=True)
        for name in ("elan", "lean", "lake"):
            (self.bin / name).write_text(SCRIPT)
            (self.bin / name).chmod(0o755)
        self.has()

    def has(self, *lines):
        (self.home / "installed").write_text("".join(f"{line}\n" for line in lines))

    def installed(self):
        return (self.home / "installed").read_text().splitlines()

    def go_offline(self):
        (self.home / "offline").touch()
