"""A person at a table of `arena serve`, over plain HTTP."""

import json
import secrets
import urllib.request

from tests.support import fetch

TABLE = {"name": "Guest", "seats": 2, "preset": "online", "target": 500, "bombs": True, "move_time": 60, "bots": []}


class Guest:
    def __init__(self, address):
        self._address = address
        self.cookie = secrets.token_hex(16)
        self._headers = {"Cookie": f"arena_guest={self.cookie}", "Content-Type": "application/json"}

    def post(self, path, body):
        status, text = fetch(f"{self._address}/play/{path}", json.dumps(body).encode(), **self._headers)
        assert status == 200, text
        return json.loads(text)

    def states(self, table):
        """What the table's stream tells this guest, until the table closes."""
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        request = urllib.request.Request(f"{self._address}/play/{table}/events", headers=self._headers)
        with opener.open(request, timeout=60) as stream:
            for line in stream:
                if line.startswith(b"data: "):
                    yield json.loads(line.removeprefix(b"data: "))

    def play(self, table):
        """Makes the first legal move until the match is over, and returns the states seen."""
        states, answered = [], set()
        for state in self.states(table):
            states.append(state)
            if state["status"] == "over":
                return states
            question = state.get("question")
            if not question or question["id"] in answered:
                continue
            answered.add(question["id"])
            self.post(f"{table}/move", {"decision": question["id"], "move": question["moves"][0]["move"]})
        raise AssertionError("the table closed before its match was over")
