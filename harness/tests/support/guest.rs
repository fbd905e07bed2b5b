//! Boots an emulated machine that runs one shell script as its init. Tests use it for setups that `perfspec vm` cannot
//! make.

use super::run;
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

/// A CPU whose PMU the lab kernel can simulate. The value is Intel's model number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Model {
    Haswell = 63,
    Broadwell = 79,
    Skylake = 85,
    IceLake = 106,
    SapphireRapids = 143,
    GraniteRapids = 173,
    SnowRidge = 134,
    AlderLakeN = 190,
    /// CPUs 0 and 1 are big cores, and 2 and 3 are small ones.
    AlderLake = 151,
}

impl Model {
    pub fn cpus(self) -> u32 {
        if self == Model::AlderLake { 4 } else { 2 }
    }
}

pub struct Guest {
    kernel: PathBuf,
    model: Option<Model>,
    output: Option<PathBuf>,
    folder: TempDir,
}

impl Guest {
    /// Prepares a guest with busybox, `perfspec` and the user `nobody`. The guest has no PMU.
    pub fn new(kernel: PathBuf) -> Option<Guest> {
        super::program("qemu-system-x86_64")?;
        super::program("cpio")?;
        let guest = Guest { kernel, model: None, output: None, folder: TempDir::new().unwrap() };
        for name in ["bin", "dev", "etc", "proc", "sys", "tmp"] {
            fs::create_dir_all(guest.root().join(name)).unwrap();
        }
        guest.install("busybox", &super::program("busybox")?);
        guest.install("perfspec", Path::new(env!("CARGO_BIN_EXE_perfspec")));
        Some(guest)
    }

    /// Prepares a guest that runs the lab kernel and simulates this CPU's PMU.
    pub fn on(model: Model) -> Option<Guest> {
        Some(Guest { model: Some(model), ..Guest::new(super::lab_kernel()?)? })
    }

    fn root(&self) -> PathBuf {
        self.folder.path().join("root")
    }

    /// Adds a program and its libraries.
    pub fn install(&self, name: &str, program: &Path) {
        self.copy(&format!("bin/{name}"), program);
        let listing = run(Command::new("ldd").arg(program)).stdout;
        for library in listing.split_whitespace().filter(|word| word.starts_with('/')) {
            self.copy(&library[1..], Path::new(library));
        }
    }

    /// Adds the reference `perf`, given the path of its wrapper. That perf has its own C library, which is kept apart
    /// from the system's.
    pub fn install_reference_perf(&self, wrapper: &Path) {
        const LOADER: &str = "ld-linux-x86-64.so.2";
        let root = wrapper.with_file_name("perf-root");
        let (program, libraries) = (root.join("usr/bin/perf"), root.join("usr/lib/x86_64-linux-gnu"));
        // The listing also names the system's dynamic loader, so perf's own loader is copied first.
        self.copy(&format!("perf/{LOADER}"), &libraries.join(LOADER));
        let mut list = Command::new(libraries.join(LOADER));
        let listing = run(list.arg("--library-path").arg(&libraries).arg("--list").arg(&program)).exits(0).stdout;
        for file in listing.split_whitespace().filter(|word| word.starts_with('/')).map(Path::new).chain([&*program]) {
            self.copy(&format!("perf/{}", file.file_name().unwrap().display()), file);
        }
        self.write_script(
            "bin/perf",
            &format!("#!/bin/sh\nexec /perf/{LOADER} --library-path /perf /perf/perf \"$@\""),
        );
    }

    /// Mounts this host folder at `/out` in the guest.
    pub fn share_output(&mut self, folder: &Path) {
        self.output = Some(folder.to_owned());
    }

    fn copy(&self, path: &str, source: &Path) {
        let path = self.root().join(path);
        if !path.exists() {
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            symlink(source, path).unwrap();
        }
    }

    pub fn write(&self, path: &str, text: &str) {
        let path = self.root().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    fn write_script(&self, path: &str, text: &str) {
        self.write(path, text);
        fs::set_permissions(self.root().join(path), fs::Permissions::from_mode(0o755)).unwrap();
    }

    pub fn run(self, script: &str) -> Console {
        let mount = if self.output.is_some() { "mkdir /out; mount -t 9p -o trans=virtio out /out\n" } else { "" };
        self.write_script("init", &format!("{PROLOGUE}{mount}{script}\nsection end\nreboot -f\n"));
        let pack = "find . | cpio --create --format newc --dereference --owner 0:0 --quiet > ../initrd";
        run(Command::new("sh").args(["-c", pack]).current_dir(self.root())).exits(0);
        let mut qemu = Command::new("timeout");
        qemu.args("900 qemu-system-x86_64 -accel tcg,thread=single -m 1536".split(' '));
        qemu.args("-nodefaults -nic none -display none -serial stdio -no-reboot".split(' '));
        let (cpu, cpus, switch) = match self.model {
            Some(model) => {
                (format!("Snowridge,model={},-hypervisor,check=off", model as u8), model.cpus(), "pmu_model")
            }
            None => ("Snowridge,check=off".to_owned(), 2, ""),
        };
        qemu.args(["-cpu", &cpu, "-smp", &cpus.to_string()]);
        qemu.args(["-append", &format!("console=ttyS0 quiet panic=-1 tsc=reliable no_timer_check {switch}")]);
        if let Some(folder) = &self.output {
            qemu.args(["-virtfs", &format!("local,path={},mount_tag=out,security_model=none", folder.display())]);
        }
        qemu.arg("-kernel").arg(&self.kernel).arg("-initrd").arg(self.folder.path().join("initrd"));
        Console(run(&mut qemu).exits(0).says("=== end").stdout.replace('\r', ""))
    }
}

pub struct Console(String);

impl Console {
    /// Returns what the script printed after `section NAME`.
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
