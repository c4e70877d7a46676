"""A desktop session that times a GTK program by the turns of its main loop, which probe.c logs.

With KASSA_CLOCK=cpu, every figure is the main thread's CPU time instead of elapsed time.
"""

import os
import statistics
import subprocess
import time
from collections import namedtuple
from contextlib import contextmanager
from pathlib import Path

from kassa_cli import PASSWORD
from kassa_window import DesktopSession
from measure import PROGRAMS, format_figure

APPLICATION = "io.github.kassa_app.Kassa"
USES_CPU_CLOCK = os.environ.get("KASSA_CLOCK") == "cpu"
IDLE_MS = 150
LAUNCH_IDLE_MS = 400
# The window starts to preload pages a second after it shows the first.
PRELOAD_IDLE_MS = 1300
LAUNCH_COUNT = 4
TIMEOUT_MS = 60_000
# A turn or a sampling interval with less CPU time than this, such as a timer's, counts as idle.
MIN_BUSY_MS = 1

# `time` is the turn's start on the monotonic clock. The next three are on the selected clock.
Turn = namedtuple("Turn", "time start end paint_duration woke")
Launch = namedtuple("Launch", "drawn idle megabytes")


def get_time():
    return time.monotonic() * 1000


def get_longest_turn(turns):
    """Without its painting, which is done in software here."""
    return max(turn.end - turn.start - turn.paint_duration for turn in turns)


class ProbedDesktopSession(DesktopSession):
    def __init__(self, size=(1000, 700)):
        super().__init__(keyring=True, size=size, env={"GTK_A11Y": "none", "KASSA_PASSWORD": PASSWORD})
        self.log = self.home / "turns"
        self.pid = self.launch_time = None
        # A fading scrollbar would count as part of every action.
        with open(self.home / "config/gtk-4.0/settings.ini", "a") as settings:
            print("gtk-overlay-scrolling=false", file=settings)

    def read_turns(self, start):
        rows = ([int(word) / 1000 for word in line.split()] for line in self.log.read_text().split("\n")[:-1])
        return [
            Turn(row[0], *(row[3:6] if USES_CPU_CLOCK else row[:3]), row[6])
            for row in rows
            if row[0] >= start
        ]

    def read_cpu_time(self):
        """Of all threads, from the process's CPU clock, whose ID is encoded as by clock_getcpuclockid(3)."""
        return time.clock_gettime(~self.pid << 3 | 2) * 1000

    def read_megabytes(self):
        return int(Path(f"/proc/{self.pid}/status").read_text().split("VmRSS:")[1].split()[0]) / 1000

    def wait_until_idle(self, start, idle_ms=IDLE_MS):
        """Returns the turns since `start`, once one has painted and the process is idle for `idle_ms`."""
        busy_time, cpu_time = get_time(), self.read_cpu_time()
        while get_time() - start < TIMEOUT_MS:
            time.sleep(0.025)
            previous_cpu_time, cpu_time = cpu_time, self.read_cpu_time()
            if cpu_time - previous_cpu_time > MIN_BUSY_MS:
                busy_time = get_time()
            elif get_time() - busy_time > idle_ms:
                turns = self.read_turns(start)
                if any(turn.paint_duration for turn in turns):
                    return turns
        raise TimeoutError(f"The window drew nothing, or was not idle within {TIMEOUT_MS} ms")

    @contextmanager
    def launch(self, *command):
        """Yields the times until the last frame and the last busy turn, and the memory then."""
        self.log.write_text("")
        environment = self.env | {"LD_PRELOAD": str(PROGRAMS / "libprobe.so"), "PROBE_LOG": str(self.log)}
        start = self.launch_time = get_time()
        with subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL) as process:
            self.pid = process.pid
            try:
                turns = self.wait_until_idle(start, LAUNCH_IDLE_MS)
                origin = 0 if USES_CPU_CLOCK else start
                frames = [turn.end - origin for turn in turns if turn.paint_duration]
                busy = [turn.end - origin for turn in turns if turn.end - turn.start > MIN_BUSY_MS]
                yield Launch(frames[-1], max(frames + busy), self.read_megabytes())
            finally:
                process.terminate()

    def time_launches(self, *command):
        """The medians, without a first launch that fills the caches."""
        launches = []
        for _ in range(1 + LAUNCH_COUNT):
            with self.launch(*command) as launch:
                launches.append(launch)
        return Launch(*map(statistics.median, zip(*launches[1:], strict=True)))

    def time_preload(self):
        """Returns the total time and the longest turn of the work that follows the launch's first frame."""
        turns = self.wait_until_idle(self.launch_time, PRELOAD_IDLE_MS)
        turns = turns[next(i for i, turn in enumerate(turns) if turn.paint_duration) + 1 :]
        total = sum(turn.end - turn.start for turn in turns)
        return f"{format_figure(total)} ({format_figure(get_longest_turn(turns))})"

    def run_action(self, action, *arguments, idle_ms=IDLE_MS):
        """Returns the action's turns, from its arrival to its last frame."""
        start = get_time()
        action(*arguments)
        turns = self.wait_until_idle(start, idle_ms)
        while not turns[-1].paint_duration:
            turns.pop()
        return turns

    def time_action(self, action, *arguments, idle_ms=IDLE_MS):
        """The times until the first and the last frame, and the longest turn."""
        turns = self.run_action(action, *arguments, idle_ms=idle_ms)
        frames = [turn.end - turns[0].start for turn in turns if turn.paint_duration]
        return "{}, {} ({})".format(*map(format_figure, (frames[0], frames[-1], get_longest_turn(turns))))

    def time_longest_turn(self, action, *arguments):
        """For work in the background, whose duration is not the window's."""
        turns = self.run_action(action, *arguments, idle_ms=LAUNCH_IDLE_MS)
        return f"({format_figure(get_longest_turn(turns))})"

    def activate(self, action, target=None):
        """Activates one of the window's actions, with a string as its target."""
        window = ("-d", APPLICATION, "-o", f"/{APPLICATION.replace('.', '/')}/window/1")
        method = ("-m", "org.gtk.Actions.Activate", action, f"[<'{target}'>]" if target else "[]", "{}")
        self.run("gdbus", "call", "--session", *window, *method)

    def show_page(self, page):
        self.activate("show-page", page)

    def focus(self):
        self.run("xdotool", "search", "--onlyvisible", "--name", ".", "windowfocus", "--sync")

    def click_at(self, x, y):
        self.run(
            "xdotool", "mousemove", str(x), str(y), "click", "--delay=0", "1", "mousemove", "1399", "999"
        )

    def scroll(self):
        self.run("xdotool", "mousemove", "600", "400", "click", "--repeat", "25", "--delay", "40", "5")
        self.run("xdotool", "mousemove", "1399", "999")
