//! The memory that Linux's control groups leave to this process.
//!
//! Each group above the process may have a limit, and shares it among all that is below it. sysinfo has the use of
//! either the lowest group alone or of each with its file cache, which fills any limit and is given back on demand.

use std::fs;
use std::path::Path;

/// How a version of control groups names things.
struct Version {
    controller: &'static str,
    limit: &'static str,
    usage: &'static str,
    /// The rows of `memory.stat` that count the file cache. Files in a tmpfs are not among them.
    cache: [&'static str; 2],
}

const VERSIONS: [Version; 2] = [
    Version {
        controller: "memory",
        limit: "memory.limit_in_bytes",
        usage: "memory.usage_in_bytes",
        cache: ["total_active_file", "total_inactive_file"],
    },
    Version { controller: "", limit: "memory.max", usage: "memory.current", cache: ["active_file", "inactive_file"] },
];

/// The bytes left under the tightest group's limit. `None` where there is no limit, as on other systems.
pub(super) fn available() -> Option<u64> {
    least_room(&fs::read_to_string("/proc/self/cgroup").ok()?, Path::new("/sys/fs/cgroup"))
}

fn least_room(memberships: &str, mounts: &Path) -> Option<u64> {
    let room_in_hierarchy = |line: &str| {
        let (controllers, group) = line.split_once(':')?.1.split_once(":/")?;
        let version = VERSIONS.iter().find(|version| controllers.split(',').any(|it| it == version.controller))?;
        // A container may see its own group as the root, and then the folders below that are missing.
        let groups = Path::new(group).ancestors().map(|group| mounts.join(version.controller).join(group));
        groups.filter_map(|group| version.room_in(&group)).min()
    };
    memberships.lines().filter_map(room_in_hierarchy).min()
}

impl Version {
    fn room_in(&self, group: &Path) -> Option<u64> {
        let read = |name| fs::read_to_string(group.join(name)).ok();
        let number = |name| read(name)?.trim().parse::<u64>().ok();
        let (limit, usage, stat) = (number(self.limit)?, number(self.usage)?, read("memory.stat")?);
        let cache = self.cache.iter().filter_map(|name| figure(&stat, name)).sum();
        Some(limit.saturating_sub(usage.saturating_sub(cache)))
    }
}

/// The number after a name, in one of the kernel's tables.
pub(super) fn figure(table: &str, name: &str) -> Option<u64> {
    table.split_whitespace().skip_while(|word| *word != name).nth(1)?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn room(memberships: &str, files: &[(&str, &str)]) -> Option<u64> {
        let mounts = tempfile::tempdir().unwrap();
        for (name, text) in files {
            let path = mounts.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        least_room(memberships, mounts.path())
    }

    #[test]
    fn siblings_and_tmpfs_files_are_in_use_and_the_file_cache_is_not() {
        let files = [
            ("pod/memory.max", "1000\n"),
            ("pod/memory.current", "990\n"),
            ("pod/memory.stat", "anon 500\nfile 490\nshmem 200\ninactive_file 250\nactive_file 40\n"),
            ("pod/us/memory.max", "max\n"),
            ("pod/us/memory.current", "10\n"),
            ("pod/us/memory.stat", "anon 10\n"),
        ];
        assert_eq!(room("0::/pod/us\n", &files), Some(300));
        assert_eq!(room("0::/elsewhere\n", &files), None);
    }

    #[test]
    fn a_container_of_version_1_sees_its_group_as_the_root() {
        let files = [
            ("memory/memory.limit_in_bytes", "1000\n"),
            ("memory/memory.usage_in_bytes", "400\n"),
            ("memory/memory.stat", "active_file 1\ntotal_inactive_file 100\ntotal_active_file 50\n"),
        ];
        assert_eq!(room("5:cpu:/docker/a\n4:memory:/docker/a\n0::/\n", &files), Some(750));
    }
}
