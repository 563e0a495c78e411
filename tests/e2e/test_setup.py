"""Set-ups with real package managers, against private registries."""

import pytest

from harness import BUGGY, FIX, PASS, files_holding, make_task, verdict, write
from hogs import CHECK
from hosts import certify, serve
from registries import ECOSYSTEMS, PASSWORD


@pytest.mark.slow
@pytest.mark.parametrize("name", ECOSYSTEMS)
def test_packages_are_fetched_with_credentials_and_then_used_offline(proctor, tmp_path, name):
    context, authority = certify(tmp_path / "tls")
    with serve({}, context, PASSWORD) as host:
        address = f"localhost:{host.server_port}"
        ecosystem = ECOSYSTEMS[name](address, str(authority))
        host.pages |= ecosystem.pages
        write(proctor.home, ecosystem.home)
        proctor.env = {
            key: value for key, value in proctor.env.items() if "npm_" not in key.lower()
        }
        proctor.env |= ecosystem.variables | {"no_proxy": "*"}
        uses_it = f'test "$({ecosystem.prints_factor})" = 2'
        check = CHECK.replace('"grep -q + calc.py"', f"'''{uses_it} && grep -q + calc.py'''")
        settings = f"[environment]\n{ecosystem.environment}\n{check}"
        task = make_task(tmp_path / "task", settings, repo={"calc.py": BUGGY} | ecosystem.repo)
        proctor("env", "build", task)
    assert host.asked

    looks_around = f"env; ls -A ~; grep -rsF {address} /workspace /deps /proctor /etc ~"
    run = proctor.run_script(task, f"{looks_around}; {uses_it} && {FIX}")
    assert verdict(run.trial) == PASS
    assert address not in run.output
    assert files_holding(PASSWORD, proctor.cache, run.path) == []


def test_a_setup_that_leaves_a_credential_behind_is_refused(proctor, tmp_path):
    write(proctor.home, {".npmrc": f"//localhost/:_authToken={PASSWORD}\n"})
    for setup, cause in (("cp ~/.npmrc .", "/workspace/.npmrc"), ("cat ~/.npmrc; false", "redact")):
        task = make_task(proctor.fresh("task"), f'[environment]\nsetup = "{setup}"\n{CHECK}')
        run = proctor.run_script(task, FIX, status=3)
        assert cause in run.trial["detail"]
        assert files_holding(PASSWORD, proctor.cache, run.path) == []


def test_a_changed_lockfile_rebuilds(proctor, tmp_path):
    settings = '[environment]\nsetup = "cp deps.lock /deps/installed"\nlockfile = "deps.lock"\n'
    task = make_task(tmp_path / "task", settings + CHECK)
    for version in ("1.0", "2.0"):
        write(task / "repo", {"deps.lock": version})
        assert proctor.run_script(task, "cat /deps/installed").output == version


def test_an_install_step_sees_only_its_files_and_is_shared_while_they_match(proctor, tmp_path):
    settings = f"""[environment]
setup = "echo $OWN >>/deps/stamp"
[[environment.install]]
run = "ls >seen; head -c 16 /dev/urandom | md5sum >/deps/stamp; echo changed >needs.txt"
files = ["needs.txt"]
write = {{ "stub.txt" = "" }}
{CHECK}"""

    def looks(name, needs):
        repo = {"calc.py": f"{BUGGY}# {name}\n", "needs.txt": needs}
        task = make_task(tmp_path / name, settings.replace("$OWN", name), repo=repo)
        return proctor.run_script(task, "cat /deps/stamp seen needs.txt; ls").output.split("\n")

    first, second, third = looks("first", "a\n"), looks("second", "a\n"), looks("third", "b\n")
    assert first[0] == second[0] != third[0]
    assert second[1:6] == ["second", "needs.txt", "seen", "stub.txt", "a"]
    assert second[6:] == ["calc.py", "needs.txt", "seen", ""]
