//! Runs under what shells, judges and containers impose: signals, `ulimit`, and no threads.
#![cfg(target_os = "linux")]
#![allow(unsafe_code)]

use std::io::{self, BufRead, BufReader, Write};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Output};

use libc::{BPF_ABS, BPF_JEQ, BPF_JMP, BPF_JSET, BPF_LD, BPF_RET};
use rayon::prelude::*;

use crate::limits::ENDLESS;
use crate::solve::{Solve, assert_has};

/// Makes a system call in the child, before `solve` is loaded.
fn after(solve: Solve, call: impl Fn() -> i32 + Send + Sync + 'static) -> Solve {
    let checked = move || if call() == 0 { Ok(()) } else { Err(io::Error::last_os_error()) };
    // SAFETY: each `call` here neither allocates nor locks.
    solve.with(|command| unsafe { command.pre_exec(checked) })
}

fn with_sigint(solve: Solve, action: libc::sighandler_t) -> Solve {
    // SAFETY: the action is one of the two that run no code.
    after(solve, move || i32::from(unsafe { libc::signal(libc::SIGINT, action) } == libc::SIG_ERR))
}

/// `ulimit -v` or `ulimit -d`.
fn with_ulimit(solve: Solve, is_data: bool, bytes: u64) -> Solve {
    let resource = if is_data { libc::RLIMIT_DATA } else { libc::RLIMIT_AS };
    // SAFETY: the pointer is to a live value.
    after(solve, move || unsafe { libc::setrlimit(resource, &libc::rlimit { rlim_cur: bytes, rlim_max: bytes }) })
}

/// `ulimit -u` does not bind root, so a filter gives the same error.
fn without_threads(solve: Solve) -> Solve {
    filtered(solve, |step| {
        vec![
            step(BPF_LD | BPF_ABS, 0, 0),
            step(BPF_JMP | BPF_JEQ, libc::SYS_clone as u32, 2),
            step(BPF_JMP | BPF_JEQ, libc::SYS_clone3 as u32, 1),
            step(BPF_RET, libc::SECCOMP_RET_ALLOW, 0),
            step(BPF_RET, libc::SECCOMP_RET_ERRNO | libc::EAGAIN as u32, 0),
        ]
    })
}

/// Makes a step of a system call filter from its code, its operand and the steps that it skips if its test holds.
type FilterStep = fn(u32, u32, u8) -> libc::sock_filter;

fn filtered(solve: Solve, steps: fn(FilterStep) -> Vec<libc::sock_filter>) -> Solve {
    let filter = steps(|code, k, jt| libc::sock_filter { code: code as u16, k, jt, jf: 0 });
    after(solve, move || {
        let program = libc::sock_fprog { len: filter.len() as u16, filter: filter.as_ptr().cast_mut() };
        // SAFETY: the kernel only reads the program, which outlives the call.
        unsafe {
            libc::prctl(libc::PR_SET_NO_NEW_PRIVS, 1_usize, 0_usize, 0_usize, 0_usize)
                | libc::prctl(libc::PR_SET_SECCOMP, libc::SECCOMP_MODE_FILTER as usize, &program)
        }
    })
}

/// Sends SIGINT once the first case is printed, while the second is searched.
fn interrupted(mut solve: Solve) -> Output {
    let mut child: Child = solve.spawn();
    child.stdin.take().unwrap().write_all(b"0 1").unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    assert_eq!(lines.next().unwrap().unwrap(), "0");
    // SAFETY: the call touches no memory, and the process is this test's own child.
    unsafe { libc::kill(child.id() as i32, libc::SIGINT) };
    child.wait_with_output().unwrap()
}

#[test]
fn ctrl_c_ends_a_search_and_the_shell_sees_the_signal() {
    let output = interrupted(with_sigint(Solve::puzzle(ENDLESS), libc::SIG_DFL));
    assert_eq!(output.status.signal(), Some(libc::SIGINT));
    assert_has(&String::from_utf8_lossy(&output.stderr), "interrupted");
}

#[test]
fn ctrl_c_stays_ignored_in_a_background_job() {
    let output = interrupted(with_sigint(Solve::puzzle(ENDLESS).args("--time-limit 2"), libc::SIG_IGN));
    assert_eq!(output.status.code(), Some(5));
}

#[test]
fn without_threads_ctrl_c_and_the_time_limit_still_act() {
    let output = interrupted(without_threads(with_sigint(Solve::puzzle(ENDLESS), libc::SIG_DFL)));
    assert_eq!(output.status.signal(), Some(libc::SIGINT));

    let endless = || without_threads(Solve::puzzle(ENDLESS).args("--time-limit 0.2"));
    assert_has(&endless().stdin("1").fails(5), "the time limit of 0.2 s was reached");
    let mut waiting = endless();
    let mut child = waiting.spawn();
    let _still_open = child.stdin.take();
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(5));
    assert_has(&String::from_utf8_lossy(&output.stderr), "the time limit of 0.2 s was reached");
}

#[test]
fn without_threads_a_large_input_is_read_and_the_editor_is_told() {
    let sum = Solve::puzzle("input { xs: array[1500000] of int }\ngoal true\noutput sum(xs)");
    assert_eq!(without_threads(sum.arg("in").file("in", "12 ".repeat(1_500_000))).output(), "18000000\n");
    assert_has(&without_threads(Solve::new("lsp")).fails(5), "refused to start a thread");
}

/// Hardened systems refuse to make memory executable. A filter does the same.
#[test]
fn without_executable_memory_the_evaluator_answers_and_says_so() {
    let hardened = filtered(Solve::new("hanoi --method bfs").stdin("4 7"), |step| {
        vec![
            step(BPF_LD | BPF_ABS, 0, 0),
            step(BPF_JMP | BPF_JEQ, libc::SYS_mprotect as u32, 1),
            step(BPF_RET, libc::SECCOMP_RET_ALLOW, 0),
            // The third argument's low half, which holds the protection.
            step(BPF_LD | BPF_ABS, 32, 0),
            step(BPF_JMP | BPF_JSET, libc::PROT_EXEC as u32, 1),
            step(BPF_RET, libc::SECCOMP_RET_ALLOW, 0),
            step(BPF_RET, libc::SECCOMP_RET_ERRNO | libc::EACCES as u32, 0),
        ]
    });
    let ran = hardened.run();
    assert_eq!((ran.status, ran.stdout.as_str()), (0, "25\n"));
    assert_has(&ran.stderr, "slower");
}

#[test]
fn under_any_ulimit_a_run_answers_or_says_that_memory_ran_out() {
    type Run = (fn() -> Solve, &'static str);
    const SQUARES: &str = "let xs = [i * i for i in 0..300000]\ngoal true\noutput len({x % 7: \"{x}\" for x in xs})";
    let runs: [Run; 3] = [
        (|| Solve::new("hanoi").stdin("3 3"), "7\n"),
        (|| Solve::new("hanoi --method bfs --time-limit 100").stdin("4 10"), "49\n"),
        (|| Solve::puzzle(SQUARES), "4\n"),
    ];
    for is_data in [false, true] {
        let loads = |&megabytes: &u64| {
            let mut version = with_ulimit(Solve::new("--version"), is_data, megabytes << 20);
            version
                .try_spawn()
                .is_ok_and(|child| matches!(child.wait_with_output().unwrap().status.code(), Some(0 | 5)))
        };
        let least = (1..200).find(loads).unwrap();
        [0, 1, 2, 3, 5, 8, 12, 17, 24, 40, 64, 200].into_par_iter().for_each(|spare| {
            for (number, (solve, answer)) in runs.into_iter().enumerate() {
                let ran = with_ulimit(solve(), is_data, (least + spare) << 20).run();
                if ran.status != 0 && spare < [40, 200, 200][number] {
                    assert_eq!(ran.status, 5, "{}", ran.stderr);
                    assert_has(&ran.stderr, &format!("the memory limit of {} MB was reached", least + spare));
                } else {
                    assert_eq!(ran.stdout, answer, "{spare} MB to spare: {}", ran.stderr);
                }
            }
        });
    }
}

#[test]
fn a_ulimit_ends_a_search_with_what_is_proved_and_the_earlier_cases() {
    for is_data in [false, true] {
        let ran = with_ulimit(Solve::puzzle(ENDLESS).args("--memory 4G").stdin("0 1"), is_data, 150 << 20).run();
        assert_eq!((ran.status, ran.stdout.as_str()), (5, "0\n"));
        assert_has(&ran.stderr, "the memory limit of 150 MB was reached");
        assert_has(&ran.stderr, "no solution costs less than");
    }
}
