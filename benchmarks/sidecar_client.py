"""The least that a host does to use the sidecar."""

import json
import subprocess
import sysconfig
from pathlib import Path
from typing import Any

COMMAND = Path(sysconfig.get_path("scripts"), "midashi")


class SidecarClient:
    def __init__(self) -> None:
        self._server = subprocess.Popen([COMMAND, "serve"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def ask(self, path: str, method: str, **parameters: Any) -> Any:
        """Open a file, make one request and close it."""
        document = self._call("open", path=path)["document"]
        result = self._call(method, document=document, **parameters)
        self._call("close", document=document)
        return result

    def close(self) -> None:
        self._server.communicate()

    def _call(self, method: str, **parameters: Any) -> Any:
        body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": parameters}).encode()
        self._server.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self._server.stdin.flush()
        length = int(self._server.stdout.readline().partition(b":")[2])
        self._server.stdout.readline()
        return json.loads(self._server.stdout.read(length))["result"]
