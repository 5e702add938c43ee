//! What the system lets this process use, and what the process is using.

use std::fs;
use std::path::Path;
use std::sync::OnceLock;

/// The least of the machine's memory, the control group's limit and the process's own limits.
pub fn memory_limit() -> u64 {
    const IF_UNKNOWN: u64 = 1 << 32;
    static LIMIT: OnceLock<u64> = OnceLock::new();
    *LIMIT.get_or_init(|| {
        let machine = sysinfo::System::new().ok().map(|mut system| {
            system.refresh_memory();
            system.total_memory()
        });
        let limits = [machine, control_group_limit(), address_space_limit()];
        limits.into_iter().flatten().filter(|&limit| limit > 0).min().unwrap_or(IF_UNKNOWN)
    })
}

/// As `ulimit -v` or `ulimit -d` sets it. An allocation beyond it fails, and that ends the process.
#[cfg(unix)]
pub fn address_space_limit() -> Option<u64> {
    use rustix::process::{Resource, getrlimit};
    [Resource::As, Resource::Data].into_iter().filter_map(|limit| getrlimit(limit).current).min()
}

#[cfg(not(unix))]
pub fn address_space_limit() -> Option<u64> {
    None
}

/// The least limit on the process's control group or on one above it, under version 1 or 2.
/// Asking `sysinfo` about a process would raise the host program's limit on open files.
fn control_group_limit() -> Option<u64> {
    let groups = fs::read_to_string("/proc/self/cgroup").ok()?;
    let files = groups.lines().filter_map(|line| {
        let (controllers, path) = line.split_once(':')?.1.split_once(':')?;
        let (folder, name) = match controllers {
            "" => ("", "memory.max"),
            _ if controllers.split(',').any(|name| name == "memory") => {
                ("/memory", "memory.limit_in_bytes")
            }
            _ => return None,
        };
        let file = move |group: &Path| format!("/sys/fs/cgroup{folder}{}/{name}", group.display());
        Some(Path::new(path).ancestors().map(file))
    });
    files.flatten().filter_map(|file| fs::read_to_string(file).ok()?.trim().parse().ok()).min()
}

/// The bytes of the resident set, on systems that tell.
pub fn resident_bytes() -> Option<u64> {
    let kibibytes: u64 = status_field("VmRSS:")?.parse().ok()?;
    Some(kibibytes << 10)
}

/// Whether the process was started with this signal ignored, as by `nohup`, on systems that tell.
#[cfg(unix)]
pub fn ignores_signal(signal: i32) -> Option<bool> {
    let ignored = u64::from_str_radix(&status_field("SigIgn:")?, 16).ok()?;
    Some(ignored >> (signal - 1) & 1 == 1)
}

fn status_field(name: &str) -> Option<String> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let value = status.lines().find_map(|line| line.strip_prefix(name))?;
    value.split_whitespace().next().map(str::to_string)
}
