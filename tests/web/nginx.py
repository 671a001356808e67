"""Runs nginx on a configuration from the manual, with only names, ports and files changed for this machine."""

import contextlib
import re
import shutil
import socket
import subprocess

from tests.support import certificate, require, wait_for

READ_TIMEOUT = 6  # seconds, instead of nginx's 60, so that a stream with no heartbeat is soon cut
# What the system's nginx.conf would give.
MAIN_FILE = """
daemon off;
master_process off;
pid nginx.pid;
events {{}}
http {{
    access_log access.log;
    client_body_temp_path temp; proxy_temp_path temp; fastcgi_temp_path temp; uwsgi_temp_path temp; scgi_temp_path temp;
    proxy_read_timeout {read_timeout}s;
    include arena.conf;
}}
"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listening:
        return listening.getsockname()[1]


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def changed(text, changes):
    for theirs, ours in changes.items():
        assert theirs in text
        text = text.replace(theirs, str(ours))
    return text


@contextlib.contextmanager
def proxy_from(manual, folder, port, arena_address, read_timeout=READ_TIMEOUT):
    """Its certificate and its log are in `folder`."""
    nginx = shutil.which("nginx") or shutil.which("/usr/sbin/nginx")
    require(nginx, "nginx")
    certificate(folder)
    (configuration,) = re.findall(r"```nginx\n(.*?)```", manual, flags=re.DOTALL)
    changes = {
        "listen 443": f"listen 127.0.0.1:{port}",
        "/etc/letsencrypt/live/example.org/fullchain.pem": folder / "cert.pem",
        "/etc/letsencrypt/live/example.org/privkey.pem": folder / "key.pem",
        "http://127.0.0.1:8000": arena_address,
    }
    (folder / "arena.conf").write_text(changed(configuration, changes))
    (folder / "nginx.conf").write_text(MAIN_FILE.format(read_timeout=read_timeout))
    with subprocess.Popen([nginx, "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as proxy:
        try:
            wait_for(lambda: proxy.poll() is not None or listens(port))
            assert proxy.poll() is None, "nginx refused the configuration"
            yield
        finally:
            proxy.terminate()
