"""What a driver's developer does with a guest."""

import hashlib
import os
import pty
import subprocess
from pathlib import Path

import pytest
from support import COMMAND, WRITE, wait_until

from verbcheck.report.results import EXECUTED
from verbcheck.targets.agent import AgentHung
from verbcheck.targets.vm import modules

pytestmark = pytest.mark.xdist_group("loop")

LIBRARY = """
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>
static void lose_the_pointer(volatile int *nothing) { *nothing = 1; }
int ibv_dereg_mr(void *mr)
{
    printf("build %d deregisters\\n", BUILD);
    /* The first region is that of the exchange which opens a run. */
    static int calls;
    if (BUILD == 2 && calls++) lose_the_pointer(NULL);
    return ((int (*)(void *))dlsym(RTLD_NEXT, "ibv_dereg_mr"))(mr);
}
"""
SPINNER = b"""
#include <linux/module.h>
static noinline int spin_for_ever(void) { local_irq_disable(); while (READ_ONCE(THIS_MODULE->state)); return 0; }
module_init(spin_for_ever);
MODULE_LICENSE("GPL");
"""


def shell(*arguments, **options):
    options.setdefault("input", b"")
    return subprocess.run([*COMMAND, "shell", *arguments], capture_output=True, timeout=600, **options)


def test_a_command_has_its_streams_its_status_and_the_shared_folder(tmp_path):
    (share := tmp_path / "a, b").mkdir()
    (share / "given").write_text("from the host\n")
    data = bytes(range(256)) * 1000
    script = "cat; cat given >&2; ls /sys/class/infiniband >made; exit 7"
    done = shell(f"--share={share}", "--", "sh", "-c", script, input=data)
    assert (done.returncode, done.stdout == data, (share / "made").read_text()) == (7, True, "rxe0\n")
    assert done.stderr.endswith(b"from the host\n")


def test_a_command_that_crashes_the_kernel_fails_with_its_log(tmp_path):
    done = shell("--", "sh", "-c", "echo c >/proc/sysrq-trigger", cwd=tmp_path)
    assert done.returncode == 1 and b"sysrq_handle_crash" in done.stderr


def test_a_terminal_gets_a_terminal(tmp_path):
    ours, theirs = pty.openpty()
    os.write(ours, b"[ -t 0 ] && exit 3\n")
    assert subprocess.run([*COMMAND, "shell"], stdin=theirs, stdout=theirs, cwd=tmp_path, timeout=600).returncode == 3


@pytest.mark.parametrize(
    ("argument", "problem"), [("--target=local:rxe0", b"is for a guest"), ("--share=absent", b"is not a folder")]
)
def test_a_shell_that_cannot_start(argument, problem):
    done = shell(argument)
    assert done.returncode == 4 and problem in done.stderr


def test_the_newest_kernel_boots_and_builds_the_kernel_peer(runs):
    """Whatever it makes of the cases."""
    kernel_side = WRITE.replace("client:\n", "client:\n  frmr: {fast_mr: 1}\n")
    run = runs.run(runs.scenarios(user=WRITE, kernel=kernel_side), env={"VERBCHECK_KERNEL": ""})
    assert "(the newest of Debian's stable-backports)" in run.output
    assert [verdict in EXECUTED for verdict in run.verdicts.values()] == [True, True], run.output


def test_the_kernel_peers_own_refusal_is_no_finding(runs):
    scenario = """
title: A region is destroyed after a registration that gave no completion
server: {arena: {memory: 8}, frmr: {fast_mr: 1}}
steps:
  - server.post_fast_reg: {mr: frmr, over: arena, signaled: false}
  - server.local_inv: frmr
  - server.destroy: frmr
"""
    run = runs.run(runs.scenarios(quiet=scenario))
    assert list(run.verdicts.values()) == ["unsupported"], run.output


def test_a_changed_library_costs_no_boot_and_its_words_and_its_crash_are_shown(runs):
    (lib := runs.folder / "prefix" / "lib").mkdir(parents=True)
    (provider,) = Path("/usr/lib").glob("*/libibverbs/librxe-rdmav*.so")
    (lib / provider.name).symlink_to(provider)
    arguments = [runs.scenarios(case=WRITE), f"--rdma-core={lib.parent}"]

    def run(build, *more):
        links = ["-Wl,-soname,libshim.so,--no-as-needed", "-libverbs"]
        compiler = ["cc", "-shared", "-fPIC", f"-DBUILD={build}", "-o", lib / "libibverbs.so.1", "-xc", "-", *links]
        subprocess.run(compiler, input=LIBRARY, text=True, check=True)
        done = runs.run(*arguments, *more)
        digest = hashlib.sha256((lib / "libibverbs.so.1").read_bytes()).hexdigest()
        assert done.results["pairs"]["vm:rxe"]["client"]["replaced"]["libibverbs.so.1"] == f"sha256:{digest}"
        return done

    quiet, loud, crashed = run(0), run(1, "-s"), run(2)
    assert (quiet.status, loud.status, crashed.status) == (0, 0, 1)
    assert "deregisters" not in quiet.output and "own/case: client's stderr: build 1 deregisters" in loud.output
    assert not any(word in loud.output + crashed.output for word in ("booting", "saving"))
    (finding,) = crashed.cases["own/case"]["findings"]
    assert (finding["observed"], finding["function"]) == ("SIGSEGV", "lose_the_pointer")
    assert f"{finding['side']}'s stderr: build 2 deregisters" in crashed.output
    assert not any("deregisters" in line for line in crashed.cases["own/case"]["kernel_log"])

    draft = runs.command("deviations", crashed.folder).output.replace("reason: null", "reason: it does")
    for function, status in (("lose_the_pointer", 0), ("ibv_dereg_mr", 0), ("another", 1)):
        known = runs.write("known.yaml", draft.replace("lose_the_pointer", function))
        assert runs.run(*arguments, f"--deviations={known}").status == status


def test_a_prefix_may_be_where_the_guest_has_its_own_library(runs):
    run = runs.run(runs.scenarios(case=WRITE), "--rdma-core=/usr")
    assert run.verdicts == {"own/case": "pass"} and "own libibverbs.so.1 sha256:" in run.output


def test_a_blocked_agent_and_a_spinning_kernel_show_their_stacks(guest):
    guest.agent("client").send([("run", {"argv": ["sleep", "60"]})])
    wait_until(lambda: any(frame.startswith("do_sys_poll+") for frame in guest.blocked_in("client")), 30)
    assert not any("poll" in frame for frame in guest.blocked_in("server"))
    sources = {"Makefile": b"obj-m := spinner.o\n", "spinner.c": SPINNER}
    guest.agent("system").put("/spinner.ko", modules.build(guest.kernel, "spinner", sources, print).read_bytes())
    with pytest.raises(AgentHung):
        guest.agent("server").call("run", 5, argv=["insmod", "/spinner.ko"])
    stack = guest.blocked_in("server", 1)
    assert "[spinner]" in stack[0] and stack[1].startswith("do_one_initcall+"), stack
