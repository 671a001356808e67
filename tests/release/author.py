"""An author on a ladder, over the routes of docs/ladder-hosting.md."""

import io
import json
import urllib.request
import zipfile

from tests.support import fetch

BOT = """\
from arena.sdk import Bot, run


class Mine(Bot):
    def choose(self, view):
        view.note("{remark}")
        return view.legal[0]


run(Mine)
"""


def bot_file(remark):
    """Bots with different remarks are different versions."""
    return BOT.format(remark=remark).encode()


def bot_zip(remark):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("mybot/bot.py", bot_file(remark))
    return packed.getvalue()


class Author:
    def __init__(self, address, token):
        self._address = address
        self._headers = {"Authorization": f"Bearer {token}"}

    def ask(self, route, body=None):
        """Returns the status and the answer. With a body, the request is a POST."""
        status, text = fetch(f"{self._address}/api/{route}", body, **self._headers)
        return status, json.loads(text)

    def _queue(self, route, body):
        status, answer = self.ask(route, body)
        assert status == 202, answer
        return answer

    def upload(self, file_name, content):
        return self._queue(f"uploads?file={file_name}", content)

    def go_back(self, version):
        return self._queue(f"versions/{version}", b"")

    def progress(self, upload_id):
        status, answer = self.ask(f"uploads/{upload_id}")
        assert status == 200, answer
        return answer

    def download(self):
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        request = urllib.request.Request(f"{self._address}/api/download", headers=self._headers)
        with opener.open(request, timeout=60) as response:
            return response.read()
