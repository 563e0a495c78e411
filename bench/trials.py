"""What a trial costs, beside the least that its parts could."""

import random
from collections.abc import Iterator

from measuring import (
    Figure,
    one_more,
    quietly,
    seconds_of,
    side_by_side,
    system_root,
    trials_in_turn,
    trivial_task,
)

from harness import Proctor, write

LAUNCHES = 100
FILES, FILE_BYTES = 20_000, 10_000


def trivial_trial(proctor: Proctor) -> Iterator[Figure]:
    task = trivial_task(proctor.folder / "task")
    root = system_root(proctor, task)
    launch = (
        'bwrap --unshare-all --die-with-parent --new-session --ro-bind "$1/usr" /usr '
        "--symlink usr/lib /lib --symlink usr/lib64 /lib64 --proc /proc --dev /dev --tmpfs /tmp "
        '--overlay-src "$2" --tmp-overlay /workspace /usr/bin/true'
    )
    script = f"for i in $(seq {LAUNCHES}); do {launch} || exit; done"
    runs = trials_in_turn(proctor, task)
    ours, bare = side_by_side(
        5,
        lambda: one_more(runs, LAUNCHES),
        lambda: (
            seconds_of(lambda: quietly("sh", "-c", script, "sh", root, task / "repo")) / LAUNCHES
        ),
    )
    detail = f"{ours * 1000:.1f} ms against {bare * 1000:.1f} ms"
    yield Figure("one more trivial trial", ours / bare, "bare bubblewrap launches", 8, detail)


def large_workspace(proctor: Proctor) -> Iterator[Figure]:
    task = trivial_task(proctor.folder / "task")
    draw = random.Random(0)
    for number in range(FILES - 1):
        text = draw.randbytes(draw.randrange(FILE_BYTES)).hex()
        write(task / "repo", {f"part{number % 20}/unit{number % 997}/file{number}.txt": text})
    copy = proctor.folder / "copy"

    def copy_and_remove() -> None:
        quietly("cp", "-a", task / "repo", copy)
        quietly("rm", "-rf", copy)

    runs = trials_in_turn(proctor, task)
    ours, bare = side_by_side(3, lambda: one_more(runs, 4), lambda: seconds_of(copy_and_remove))
    detail = f"a whole trial takes {ours:.2f} s against {bare:.2f} s"
    yield Figure(
        f"a workspace of {FILES:,} files", ours / bare, "times cp -a and rm -rf", 2, detail
    )
