import re
import shutil
import socket
import subprocess
import sys
import sysconfig
from pathlib import Path

import httpx
import pytest
import uv

from tests.support.clients import csrf_token
from tests.support.server import PASSWORD, ROOT, Server


def set_up_the_school(server):
    """Follow the printed link, and return the signed-in browser."""
    browser = httpx.Client(base_url=server.url, trust_env=False, follow_redirects=True)
    browser.get(server.setup_link)
    fields = {"username": "rivera", "password": PASSWORD}
    page = browser.post(
        server.setup_link, data={**fields, "csrfmiddlewaretoken": csrf_token(browser.cookies)}
    )
    assert "Start a game room" in page.text
    return browser


@pytest.mark.slow
@pytest.mark.database
def test_the_first_start_prints_a_link_that_works_once_and_a_restart_keeps_everything(tmp_path):
    with Server(tmp_path) as server:
        link = server.setup_link
        second = server.run("serve", "--host", "127.0.0.1", "--port", str(server.port))
        assert "already in use" in second.stderr
        second = server.run("serve", "--host", "127.0.0.1", "--port", "0")
        assert_one_line(second, "Another server is already running")
        browser = set_up_the_school(server)
        assert browser.get(link).status_code == 404
        assert browser.get("/healthz").text == "ok\n"
        assert "URLconf" not in browser.get("/nowhere/").text

    with server:
        assert server.setup_link is None
        assert "Start a game room" in browser.get("/teach/").text
    browser.close()
    assert (tmp_path / "data/secret-key").stat().st_mode & 0o077 == 0
    assert server.log.read_text() == ""
    assert "Starting version" in server.greeting
    # A backup under way may finish after the server has stopped.
    lines = [line for line in server.farewell.splitlines() if "config.data.nightly" not in line]
    assert lines[-1].endswith("Stopped")


def assert_one_line(result, words):
    assert result.returncode == 1
    assert len(result.stderr.splitlines()) == 1
    assert words in result.stderr


def test_a_port_in_use_gets_one_line(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = Server(tmp_path).run("serve", "--host", "127.0.0.1", "--port", str(port))
    assert_one_line(result, f"Port {port} is already in use")


def test_an_unwritable_folder_gets_one_line(tmp_path):
    # A file in the folder's place stops root too, which permissions would not.
    (tmp_path / "data").touch()
    assert_one_line(Server(tmp_path).run("serve"), "Cannot write to the data folder")


def test_a_damaged_database_gets_one_line(tmp_path):
    server = Server(tmp_path, database_url="")
    server.database.parent.mkdir()
    server.database.write_text("not a database" * 100)
    result = server.run("serve", "--host", "127.0.0.1", "--port", "0")
    assert_one_line(result, "Cannot use the database")


@pytest.fixture
def installed(tmp_path):
    """The built wheel in an environment of its own, which borrows only our dependencies."""
    environment, tool = tmp_path / "environment", uv.find_uv_bin()
    steps = [
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path],
        [tool, "venv", "--quiet", "--python", sys.executable, environment],
    ]
    for step in steps:
        subprocess.run(step, cwd=ROOT, check=True, capture_output=True)
    (wheel,) = tmp_path.glob("*.whl")
    install = [tool, "pip", "install", "--quiet", "--no-deps", "--python", environment, wheel]
    subprocess.run(install, check=True, cwd=tmp_path)
    (packages,) = environment.glob("lib/*/site-packages")
    # Paths in a .pth file are not searched for further ones, so the checkout stays out of reach.
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    yield environment
    shutil.rmtree(environment)


@pytest.mark.slow
def test_the_wheel_serves_the_game_outside_the_checkout(tmp_path, installed):
    where = [installed / "bin/python", "-c", "import config, sys; print(config.__file__, sys.path)"]
    found = subprocess.run(where, cwd=tmp_path, capture_output=True, text=True).stdout
    assert Path(found.split()[0]).is_relative_to(installed)
    assert f"'{ROOT}'" not in found

    with Server(tmp_path, command=[installed / "bin/crackvault"]) as server:
        browser = set_up_the_school(server)
        token = {"csrfmiddlewaretoken": csrf_token(browser.cookies)}
        page = browser.post("/teach/demo/", data=token).text
        files = re.findall(r'"(/static/[^"]+)"', page)
        assert "data-room-code" in page
        assert len(files) > 10
        assert {browser.get(path).status_code for path in files} == {200}
        browser.close()
