"""What is installed and packaged. packaging/prove tries the packages in a fresh Debian."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from harness import BUILD, FIX, PASS, ROOT, Proctor, verdict, write


def output_of(*command, **options):
    options = {"capture_output": True, "text": True, "check": False} | options
    done = subprocess.run(command, **options)
    assert (done.returncode, done.stderr) == (0, ""), done.stdout
    return done.stdout


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """Installed under a strict umask, and then moved."""
    top = tmp_path_factory.mktemp("installed")
    output_of("cmake", "--install", BUILD, "--prefix", top / "first", umask=0o077)
    return (top / "first").rename(top / "my tööls")


@pytest.fixture(scope="module")
def commands(tmp_path_factory):
    folder = tmp_path_factory.mktemp("manual")
    return Proctor(folder, folder).json("manual")["commands"]


def test_an_installed_copy_has_all_the_data_and_runs_a_trial(prefix, proctor, task):
    shipped = proctor("list").stdout, proctor("list", "arena", "--manifest").stdout
    proctor.prefix = [prefix / "bin/proctor"]
    assert (proctor("list").stdout, proctor("list", "arena", "--manifest").stdout) == shipped
    assert verdict(proctor.run_script(task, FIX).trial) == PASS
    for folder in (BUILD / "share").iterdir():
        installed = prefix / "share/proctor" / folder.name
        output_of("diff", "--recursive", "--exclude=__pycache__", f"{folder}/", installed)
    assert sorted(os.listdir(prefix / "lib/proctor/libexec")) == sorted(
        os.listdir(BUILD / "libexec")
    )


def test_every_user_can_read_it_and_no_link_leads_out(prefix):
    for path in prefix.rglob("*"):
        assert path.resolve(strict=True).is_relative_to(prefix)
        # The umask decides for folders that other programs share.
        is_shared = path.is_dir() and "proctor" not in path.relative_to(prefix).parts
        assert is_shared or path.stat().st_mode & 0o777 in (0o644, 0o755), path


def test_whatever_is_built_in_has_its_licence(prefix):
    licences = prefix / "share/doc/proctor/third-party-licences"
    inputs = output_of("ninja", "-C", BUILD, "-t", "inputs", "proctor").split()
    objects = [name for name in inputs if name.endswith(".o")]
    used = {*inputs, *output_of("ninja", "-C", BUILD, "-t", "deps", *objects).split()}

    # One file from each folder of headers tells its package.
    system = {os.path.normpath(name) for name in used if name.startswith("/usr/")}
    samples = {re.sub(r"(^/usr/include/[^/]+/[^/]+/).*", r"\1", name): name for name in system}
    owners = output_of("dpkg-query", "--search", *samples.values())
    packages = {line.split(":")[0] for line in owners.splitlines()}
    assert {"libssl-dev", "libcli11-dev"} <= packages
    notices = {path.read_bytes() for path in licences.iterdir() if path.is_file()}
    for package in packages:
        assert Path(f"/usr/share/doc/{package}/copyright").read_bytes() in notices, package

    grammars = set(re.findall(r"node_modules/(tree-sitter[^/]*)/", " ".join(used)))
    assert len(grammars) > 1
    assert grammars <= set(os.listdir(licences))
    for package in ("preact", "@observablehq/plot", "d3-scale"):
        assert package in (licences / "page").read_text()


def test_the_manual_page_has_every_verb_and_flag(prefix, proctor, commands):
    page = prefix / "share/man/man1/proctor.1"
    faults = subprocess.run(["mandoc", "-Tlint", "-Wwarning", page], capture_output=True, text=True)
    assert [line for line in faults.stdout.splitlines() if "missing date" not in line] == []
    text = re.sub(".\b", "", output_of("mandoc", "-Tascii", "-Owidth=500", page))
    sections = dict(re.findall(r"^   (\S.*)\n((?:(?:    .*)?\n)*)", text, re.MULTILINE))
    names = [command["command"].split()[1:] for command in commands]
    for words in names[1:]:
        if any(other[:-1] == words for other in names):
            continue
        helped = set(re.findall(r"^  (?:-\w,)?(--[\w-]+)", proctor(*words, "-h").stdout, re.M))
        shown = set(re.findall(r"--[\w-]+", sections[" ".join(words)]))
        assert helped - shown <= {"--help", "--json"}, words
    for name in re.findall(r"^\| `(PROCTOR_\w+)`", (ROOT / "docs/commands.md").read_text(), re.M):
        assert name in text


BASH = """source "$1/share/bash-completion/completions/proctor"
read -ra COMP_WORDS <<<"$2"
[[ $2 == *' ' ]] && COMP_WORDS+=('')
COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
$(complete -p proctor | cut -d' ' -f3)
printf '%s\\n' "${COMPREPLY[@]}"
"""
FISH = """set fish_complete_path $argv[1]/share/fish/vendor_completions.d
set PATH $argv[1]/bin $PATH
complete --do-complete $argv[2] | cut -f1
"""
# zsh completes only at a terminal, so this types into one, and notes each match that is added.
ZSH = r"""zmodload zsh/zpty
export FUNCTIONS=$1/share/zsh/site-functions
cat >$HOME/setup <<'END'
fpath=($FUNCTIONS $fpath)
autoload compinit && compinit -u
compadd() {
  local -a found
  [[ ${@[1,(i)(-|--)]} == *-[OAD]\ * ]] || builtin compadd -O found "$@"
  print -rl -- $found >>$HOME/found
  builtin compadd "$@"
}
comppostfuncs=(exit)
END
: >$HOME/found
zpty shell zsh -fi
zpty -w shell 'source $HOME/setup'
zpty -wn shell "$2"$'\t'
while zpty -r shell >/dev/null; do done
cat $HOME/found
"""
SHELLS = {
    "bash": ["bash", "-c", BASH, "bash"],
    "fish": ["fish", "-c", FISH],
    "zsh": ["zsh", "-fc", ZSH, "zsh"],
}


@pytest.mark.parametrize("shell", SHELLS)
def test_a_real_shell_completes(prefix, tmp_path, commands, shell):
    home = write(tmp_path / "home", {".local/share/fish/generated_completions/none": ""})
    folder = write(tmp_path / "work", {"clever.toml": "", "cost.patch": ""})

    def offers(line):
        options = {"env": {"PATH": os.environ["PATH"], "HOME": home}, "cwd": folder, "timeout": 120}
        return set(output_of(*SHELLS[shell], prefix, line, **options).split())

    words = [command["command"].split() for command in commands]
    assert offers("proctor ") == {each[1] for each in words if len(each) == 2}
    assert offers("proctor env ") == {each[2] for each in words if each[1:-1] == ["env"]}
    assert offers("proctor env prune --") == {"--all", "--days", "--help", "--json"}
    assert offers("proctor run core --sandbox ") == {"bubblewrap", "docker", "podman"}
    assert offers("proctor run co") == {"core", "cost.patch"}
    assert offers("proctor run core -a cl") == {"claude-code", "clever.toml"}
    assert offers("proctor grade task --patch co") == {"cost.patch"}
    assert offers("proctor run core -k ") == set()


@pytest.mark.slow
def test_the_packages_hold_what_is_installed(prefix, proctor, tmp_path):
    # The least compression, to save time.
    quick = os.environ | {"DPKG_DEB_COMPRESSOR_TYPE": "none"}
    tarball, deb = output_of(ROOT / "packaging/build", "--no-build", tmp_path, env=quick).split()
    shutil.unpack_archive(tarball, tmp_path / "tar")
    (unpacked,) = (tmp_path / "tar").iterdir()
    output_of("dpkg-deb", "--raw-extract", deb, tmp_path / "deb")
    output_of("md5sum", "--check", "--quiet", "DEBIAN/md5sums", cwd=tmp_path / "deb")

    def files(top):
        return {str(path.relative_to(top)) for path in top.rglob("*") if not path.is_dir()}

    assert files(unpacked) == files(prefix)
    assert files(tmp_path / "deb/usr") ^ files(prefix) == {
        *("share/man/man1/proctor.1", "share/man/man1/proctor.1.gz", "share/doc/proctor/copyright"),
        *("share/zsh/site-functions/_proctor", "share/zsh/vendor-completions/_proctor"),
    }
    assert output_of("dpkg-deb", "--field", deb, "Depends").startswith("libc6 (>= ")
    profile = (tmp_path / "deb/usr/share/proctor/apparmor-profile").read_text()
    program = (tmp_path / "deb/usr/bin/proctor").resolve().relative_to(tmp_path / "deb")
    assert f"profile proctor /{program} " in profile
    for top in (unpacked, tmp_path / "deb/usr"):
        proctor.prefix = [top / "bin/proctor"]
        assert "DBG-01" in proctor("list", "core/DBG-01").stdout
