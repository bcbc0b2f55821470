import http.client
import json
from urllib.parse import urlsplit

import pytest
from support import built, refused
from websockets import ConnectionClosedError, InvalidStatus
from websockets.sync.client import connect

pytest.importorskip("rapier3d", reason="Rapier has no build for this platform")

from gymgen.play.server import serving
from gymgen.play.session import Latest
from gymgen.play.stage import Stage


@pytest.fixture(scope="module")
def stage():
    return Stage.of(built("hero"), built("hero").gym)


@pytest.fixture(scope="module")
def host(stage):
    with serving(Latest(stage), 0) as address:
        yield urlsplit(address).netloc


def status(host, path="/", **headers):
    connection = http.client.HTTPConnection(host, timeout=10)
    connection.request("GET", path, headers=headers)
    return connection.getresponse().status


def test_only_its_own_page_on_loopback_is_served(host):
    assert host.startswith("127.0.0.1:")
    assert [status(host), status(host, "/gym.glb"), status(host, Host=host.replace("127.0.0.1", "localhost"))] == [
        200
    ] * 3
    assert [status(host, Host="game.example"), status(host, Origin="http://game.example")] == [403] * 2
    assert [status(host, path) for path in ("/../server.py", "/server.py", "//main.js")] == [404] * 3
    with pytest.raises(InvalidStatus, match="403"):
        connect(f"ws://{host}/socket", origin="http://game.example", proxy=None)


@pytest.mark.parametrize(
    "message", ["nonsense", '{"x": 1e9}', '{"seconds": NaN}', '{"go": "' + "x" * 5000 + '"}'], ids=len
)
def test_a_bad_message_closes_only_its_own_connection(host, message):
    with connect(f"ws://{host}/socket", origin=f"http://{host}", proxy=None) as socket:
        socket.send("{}")
        assert json.loads(socket.recv())["grounded"]
        socket.send(message)
        with pytest.raises(ConnectionClosedError):
            socket.recv()

    assert status(host) == 200


def test_a_port_in_use_is_explained(host):
    assert "choose another" in refused("play", "--profile", "hero", "--no-browser", "--port", host.partition(":")[2])


def test_the_usual_port_is_taken_again_after_a_restart(stage):
    with serving(Latest(stage), None) as first, serving(Latest(stage), None) as second:
        assert first != second
    with serving(Latest(stage), None) as again:
        assert again == first


def test_options_for_a_mesh_are_refused_for_the_gym():
    assert "for a mesh" in refused("play", "--profile", "hero", "--no-browser", "--unit", "cm")
