//! Keeps `PREFIX.h` from hiding a header of the system, once its folder is given with `-I`.

/// The headers that the support header includes, itself or through others, on the common systems. A
/// shader's header can't stand in for one of these, since it needs that one first.
const NEEDED: &str = "alloca corecrt crtdefs endian features float inttypes math setjmp stdarg stdbool stddef stdint \
    stdio stdlib string strings vadefs vcruntime xlocale";

/// The other headers of C, POSIX and the common C libraries that are named like a prefix.
const OTHERS: &str = "aio aliases ar argp argz assert byteswap complex conio cpio cpuid crypt ctype direct dirent dlfcn \
    elf envz err errno error execinfo fcntl fenv fmtmsg fnmatch fstab fts ftw gconv getopt glob grp gshadow iconv \
    ifaddrs immintrin intrin io iso646 langinfo lastlog libgen libintl limits link locale malloc mcheck memory mntent \
    monetary mqueue ndbm netdb nl_types nss obstack paths poll printf process pthread pty pwd regex regexp resolv sched \
    search semaphore sgtty shadow share signal spawn stab stdalign stdatomic stdbit stdckdint stdnoreturn syscall \
    sysexits syslog tar termio termios tgmath threads time uchar ucontext ulimit unistd unwind utime utmp utmpx values \
    wait wchar wctype windows wordexp";

/// Some file systems ignore case.
fn is_in(list: &str, prefix: &str) -> bool {
    list.split(' ').any(|name| name.eq_ignore_ascii_case(prefix))
}

pub fn is_needed(prefix: &str) -> bool {
    is_in(NEEDED, prefix)
}

/// If the system may have a header of this name too, the lines that include it as well.
pub fn forwarding(prefix: &str) -> Option<[String; 7]> {
    is_in(OTHERS, prefix).then(|| {
        [
            format!("/* Whoever includes <{prefix}.h> may mean the system's. */"),
            "#ifdef __has_include_next".into(),
            "#pragma GCC system_header".into(),
            format!("#if __has_include_next(<{prefix}.h>)"),
            format!("#include_next <{prefix}.h>"),
            "#endif".into(),
            "#endif".into(),
        ]
    })
}
