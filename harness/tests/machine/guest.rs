//! A shell script as the whole life of an emulated machine, for what `perfspec vm` cannot set up.

use crate::support::{self, run};
use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::process::Command;
use tempfile::TempDir;

const PROLOGUE: &str = "#!/bin/busybox sh
/bin/busybox --install -s /bin
export PATH=/bin
mount -t proc proc /proc; mount -t sysfs sys /sys; mount -t devtmpfs dev /dev; mount -t tmpfs tmp /tmp
echo 0 > /proc/sys/kernel/printk
echo nobody:x:65534:65534::/tmp:/bin/sh > /etc/passwd
section() { echo; echo \"=== $*\"; }
cd /tmp
";

pub struct Guest {
    kernel: PathBuf,
    folder: TempDir,
}

impl Guest {
    /// Has busybox, `perfspec`, a user `nobody`, and the stand-in PMU if the kernel has one.
    pub fn new(kernel: PathBuf) -> Option<Guest> {
        support::program("qemu-system-x86_64")?;
        support::program("cpio")?;
        let guest = Guest { kernel, folder: TempDir::new().unwrap() };
        for name in ["bin", "dev", "etc", "proc", "sys", "tmp"] {
            fs::create_dir_all(guest.root().join(name)).unwrap();
        }
        guest.install("busybox", &support::program("busybox")?);
        guest.install("perfspec", Path::new(env!("CARGO_BIN_EXE_perfspec")));
        Some(guest)
    }

    fn root(&self) -> PathBuf {
        self.folder.path().join("root")
    }

    /// Adds a program and its libraries.
    pub fn install(&self, name: &str, program: &Path) {
        symlink(program, self.root().join("bin").join(name)).unwrap();
        let listing = run(Command::new("ldd").arg(program)).stdout;
        for library in listing.split_whitespace().filter(|word| word.starts_with('/')) {
            let copy = self.root().join(&library[1..]);
            if !copy.exists() {
                fs::create_dir_all(copy.parent().unwrap()).unwrap();
                symlink(library, copy).unwrap();
            }
        }
    }

    pub fn write(&self, path: &str, text: &str) {
        let path = self.root().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    pub fn run(self, script: &str) -> Console {
        let init = self.root().join("init");
        fs::write(&init, format!("{PROLOGUE}{script}\nsection end\nreboot -f\n")).unwrap();
        fs::set_permissions(&init, fs::Permissions::from_mode(0o755)).unwrap();
        let pack = "find . | cpio --create --format newc --dereference --owner 0:0 --quiet > ../initrd";
        run(Command::new("sh").args(["-c", pack]).current_dir(self.root())).exits(0);
        let mut qemu = Command::new("timeout");
        qemu.args("900 qemu-system-x86_64 -accel tcg,thread=single -cpu Snowridge,model=190,check=off".split(' '));
        qemu.args("-smp 2 -m 1536 -nodefaults -nic none -display none -serial stdio -no-reboot".split(' '));
        qemu.args(["-append", "console=ttyS0 quiet panic=-1 tsc=reliable no_timer_check standin_pmu"]);
        qemu.arg("-kernel").arg(&self.kernel).arg("-initrd").arg(self.folder.path().join("initrd"));
        Console(run(&mut qemu).exits(0).says("=== end").stdout.replace('\r', ""))
    }
}

pub struct Console(String);

impl Console {
    /// What the script printed after `section NAME`.
    #[track_caller]
    pub fn section(&self, name: &str) -> &str {
        let (_, rest) =
            self.0.split_once(&format!("\n=== {name}\n")).unwrap_or_else(|| panic!("no {name} in {}", self.0));
        rest.split("\n=== ").next().unwrap_or_default().trim()
    }

    #[track_caller]
    pub fn json(&self, name: &str) -> serde_json::Value {
        serde_json::from_str(self.section(name)).unwrap_or_else(|error| panic!("{error} in {}", self.section(name)))
    }
}
