"""The wire contract: generated code, and translation to and from the game."""

VERSION = 1
PLAY_METHOD = "/arena.protocol.v1.RefereeService/Play"
MAX_DECISIONS = 1024  # in one frame
MAX_REQUEST_BYTES = 2**20  # a full reply takes 14 kB
# An http_proxy in the environment would otherwise divert even loopback connections.
CHANNEL_OPTIONS = (("grpc.enable_http_proxy", 0),)
